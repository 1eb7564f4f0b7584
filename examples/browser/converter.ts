import type { Progress } from 'txcript/browser';
import type { Jobs, Reply, Request } from './worker';

export type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

// A worker that starts from a blob inherits the page's policy. One that starts from a URL would need the host's headers.
const START = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL('worker.js', import.meta.url))};`], { type: 'text/javascript' }),
);

/** The page's side of a worker. */
export class Converter {
  private readonly worker = new Worker(START, { type: 'module' });
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly stopped = new Promise<never>((_, reject) => {
    this.worker.onerror = () => reject(new Error('the converter has stopped; reload the page'));
  });
  private lastId = 0;

  constructor(onProgress: (progress: Progress) => void) {
    this.worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if ('progress' in reply) return onProgress(reply.progress);
      const caller = this.waiting.get(reply.id);
      this.waiting.delete(reply.id);
      if ('problem' in reply) caller?.reject(new Error(reply.problem));
      else caller?.resolve(reply.value);
    };
  }

  run<Job extends keyof Jobs>(job: Job, ...parameters: Parameters<Jobs[Job]>): Promise<Result<Job>> {
    const request: Request = { id: ++this.lastId, job, parameters };
    this.worker.postMessage(request);
    const answer = new Promise<Result<Job>>((resolve, reject) => this.waiting.set(request.id, { resolve, reject }));
    return Promise.race([answer, this.stopped]);
  }

  /** Jobs that are under way never answer. */
  close(): void {
    this.worker.terminate();
  }
}
