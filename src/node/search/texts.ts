import type { SessionInfo } from '../../../codecs/kit/contracts/store';
import type { Fact, Facts, Found } from '../../catalog/kept/facts';
import type { Probe } from '../../catalog/search/fold';
import { sessionTextOf, withEnding } from '../../catalog/search/session-text';
import { type SearchText, searchTextOf } from '../../catalog/search/text';
import { DEFAULT_ORIGINS, type Origin } from '../../catalog/search/types';

/** A session's text is kept in two layers, since most searches need only the small one. */
export interface Layer extends Fact {
  origins: readonly Origin[];
}

const spelt = ({ text, passages }: SearchText) => `${JSON.stringify(passages)}\n${text}`;

function parsed(kept: string): SearchText {
  const end = kept.indexOf('\n');
  return { text: kept.slice(end + 1), passages: JSON.parse(kept.slice(0, end)) };
}

function layer(name: Fact['name'], origins: readonly Origin[]): Layer {
  const said = origins.filter((origin) => origin !== 'meta');
  return {
    name,
    origins,
    isBulky: true,
    of: ({ masked }) => spelt(sessionTextOf(masked, origins)),
    grown: (kept, { from, after }) => spelt(withEnding(parsed(kept), from, searchTextOf(after, said))),
  };
}

const LAYERS = [layer('talk', DEFAULT_ORIGINS), layer('output', ['tool_result'])];

export const layersFor = (origins: readonly Origin[] = DEFAULT_ORIGINS) =>
  LAYERS.filter((one) => one.origins.some((origin) => origins.includes(origin)));

interface Held extends Pick<Found, 'header'> {
  text: SearchText;
}

/** The masked text of sessions: from memory, else from the catalog. */
export class SessionTexts {
  readonly #held = new Map(LAYERS.map((one) => [one, new WeakMap<SessionInfo, Held>()]));

  /** `room` is how many characters to hold in memory. */
  constructor(private room: number) {}

  /** Some layers of a session's text. None if the probes rule it out, or if it cannot be read. */
  async of(facts: Facts, session: SessionInfo, layers: readonly Layer[], probes: readonly Probe[] = []) {
    const held = await this.#stillTrue(facts, session, layers);
    if (held.length === layers.length) return held;
    const found = (await facts.of(session, layers)) ?? [];
    const bodies = found.map(({ body }) => Buffer.from(body.buffer, body.byteOffset, body.length));
    if (this.room <= 0) {
      const bytes = bodies.map((body) => body.toString('latin1', body.indexOf('\n')));
      if (!probes.every(({ inBytes }) => bytes.some((one) => inBytes.test(one)))) return [];
    }
    const texts = bodies.map((body) => parsed(body.toString()));
    for (const [at, text] of this.room > 0 ? texts.entries() : []) {
      const one = this.#held.get(layers[at] as Layer);
      this.room += (one?.get(session)?.text.text.length ?? 0) - text.text.length;
      one?.set(session, { text, header: found[at]?.header });
    }
    return texts;
  }

  async #stillTrue(facts: Facts, session: SessionInfo, layers: readonly Layer[]): Promise<SearchText[]> {
    const texts: SearchText[] = [];
    for (const { text, header } of layers.flatMap((one) => this.#held.get(one)?.get(session) ?? []))
      if (await facts.stillHolds(session, header)) texts.push(text);
    return texts;
  }
}
