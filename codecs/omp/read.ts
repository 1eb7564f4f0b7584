import type { Block, JsonObject, Message, Tool, ToolResultBlock } from '../../schemas';
import type { ReadContext } from '../kit/contracts/codec';
import { injectedBlock, resultText, textOf, withResultText } from '../kit/model/blocks';
import type { Spill } from '../kit/stores/spills';
import { fieldSpellings } from '../kit/stores/word-search';
import { asObject, asObjects, asString, asText, lookUp, mapChanged } from '../kit/values/json';
import { customMessage, type Place, readContent, readMessage } from '../pi/messages';
import { type PiEntry, PiReader } from '../pi/read';
import { editMade, HASHLINE_TOOL } from './edits';
import { archivedTurns, fileMention, inPiBlocks, isSealed, pythonExecution, readCustom } from './messages';
import { todosMade } from './todos';
import { commonTool } from './tools';

const BOOKKEEPING = new Set<unknown>([
  'context_edit',
  'credential_pin',
  'mode_change',
  'model_usage',
  'service_tier_change',
  'session_info',
  'ttsr_injection',
]);
const NOTEBOOK = 'experimental_context_notes';
const WALL_TIME = /\n\nWall time: [\d.]+ seconds$/;
const OWN_ROLES = {
  fileMention,
  pythonExecution,
  developer: customMessage,
  custom: readCustom,
  hookMessage: readCustom,
};

/** Reads an omp log as omp does on resuming it. Images that are kept in files stay references. */
export class OmpReader extends PiReader {
  /** The call that started each subagent, by the name of its log. */
  readonly childCalls = new Map<string, string>();
  /** The results that are previews of a file in the session's folder. */
  readonly spills: Spill[] = [];
  /** The calls that only their results spell out. */
  readonly #made = new WeakMap<Block, Tool>();
  readonly #jobs = new Map<unknown, ToolResultBlock>();
  /** How the background jobs ended, by the results that started them. */
  readonly #endings = new WeakMap<Block, Partial<ToolResultBlock>>();
  #unsentCalls = new Set<unknown>();
  #notebook: string | undefined;
  #hasTitleLine = false;
  #isSubagent = false;

  constructor(context: ReadContext) {
    super(context);
    const { add } = this.recall;
    this.recall.words = ['"title_change"', `"${NOTEBOOK}"`];
    this.recall.unrepeated = [...fieldSpellings('type', 'title_change'), `"${NOTEBOOK}"`];
    this.recall.add = (record) => {
      this.#takeState(record);
      return add(record);
    };
  }

  override add(record: JsonObject, line: number): void {
    this.#takeState(record);
    if (record.type !== 'title') super.add(record, line);
  }

  #takeState({ type, title, customType, data }: JsonObject): void {
    if (type === 'title' || (type === 'title_change' && !this.#hasTitleLine)) this.title = asText(title);
    this.#hasTitleLine ||= type === 'title';
    this.#isSubagent ||= type === 'session_init';
    if (type === 'reset_boundary' || (type === 'custom' && customType === NOTEBOOK))
      this.#notebook = asText(asObject(data).text);
  }

  protected override readEntry(record: JsonObject, given: Place): Partial<PiEntry> {
    const place = { ...given, readCall: commonTool };
    if (record.type === 'message') return { message: this.#message(asObject(record.message), place) };
    if (record.type === 'custom_message') return { message: this.#message({ ...record, role: 'custom' }, place) };
    if (record.type === 'reset_boundary') return { isReset: true };
    if (record.type === 'compaction') return this.#compaction(record, place);
    if (record.type === 'session_init') place.notes.add('harness_context');
    else if (BOOKKEEPING.has(record.type) || record.type === 'title_change') place.notes.add('bookkeeping');
    else return super.readEntry(record, place);
    return {};
  }

  #compaction(record: JsonObject, place: Place): Partial<PiEntry> {
    if (isSealed(record)) {
      place.notes.add('summary_encrypted');
      return {};
    }
    const entry = super.readEntry(record, place);
    entry.message?.content.push(...archivedTurns(record));
    if (this.#notebook) entry.message?.content.push(injectedBlock(`[The model's notes]\n${this.#notebook}`));
    return entry;
  }

  #message(message: JsonObject, place: Place): Message | undefined {
    const { role, synthetic, attribution, images } = message;
    if (role === 'assistant') return this.#reply(message, place);
    if (role === 'toolResult') return this.#result(message, place);
    // A subagent's requests all come from its parent.
    if (role === 'user' && (synthetic || (attribution === 'agent' && !this.#isSubagent)))
      return customMessage(message, place);
    const read = (lookUp(OWN_ROLES, role) ?? readMessage)(message, place);
    if (role === 'bashExecution') read?.content.push(...readContent(images, place));
    if (read && message.customType === 'async-result') this.#hearOfJobs(message, textOf(read.content));
    return read;
  }

  /** A reply that failed or was retried is not sent again, and neither are its results. */
  #reply(message: JsonObject, place: Place): Message | undefined {
    const content = inPiBlocks(message);
    const read = readMessage({ ...message, content, ...(message.retryRecovery && { stopReason: 'error' }) }, place);
    this.#unsentCalls = new Set(read ? [] : content.flatMap(({ id }) => id ?? []));
    return read;
  }

  #result(message: JsonObject, place: Place): Message | undefined {
    const { toolCallId, toolName, isError } = message;
    const read = this.#unsentCalls.has(toolCallId) ? undefined : readMessage(message, place);
    const [result] = read?.content ?? [];
    if (result?.type !== 'tool_result') return undefined;
    const details = asObject(message.details);
    if (details.wallTimeMs !== undefined)
      Object.assign(result, withResultText(result, resultText(result).replace(WALL_TIME, '')));
    const made = toolName === 'edit' ? editMade(details) : toolName === 'todo' && todosMade(details.phases);
    if (made && (!isError || toolName === 'todo')) this.#made.set(result, made);
    const { state, jobId } = asObject(details.async);
    if (state === 'running') this.#jobs.set(jobId, Object.assign(result, { status: 'running' }));
    for (const { id } of toolName === 'task' ? [details.results, details.progress].flatMap(asObjects) : [])
      if (typeof id === 'string') this.childCalls.set(id, result.tool_use_id);
    const artifact = asString(asObject(asObject(details.meta).truncation).artifactId);
    if (artifact) this.spills.push([result, [`${artifact}.${toolName}.log`]]);
    return read;
  }

  /** Only the text tells of a failure, and of whose only where it is about one job. */
  #hearOfJobs({ details }: JsonObject, text: string): void {
    const jobs = asObjects(asObject(details).jobs);
    const code = jobs.length === 1 ? Number(/^Command exited with code (\d+)$/m.exec(text)?.[1]) : 0;
    for (const { jobId } of jobs) {
      const result = this.#jobs.get(jobId);
      if (result) this.#endings.set(result, code ? { is_error: true, exit_code: code } : {});
    }
  }

  /** omp takes out a call that has no result. In a session that is followed, the result may be yet to come. */
  protected override asSent(messages: Message[], isBranch?: boolean): Message[] {
    const results = new Map<string, Block>();
    const keepsOpenCalls = isBranch || this.context.isGrowing;
    const settled = (block: Block): Block => {
      if (block.type === 'tool_result') {
        results.set(block.tool_use_id, block);
        const [ending, { status, ...rest }] = [this.#endings.get(block), block];
        return ending ? { ...rest, ...ending } : block;
      }
      if (block.type !== 'tool_use' || block.tool.name !== 'Raw') return block;
      const tool =
        [HASHLINE_TOOL, 'todo'].includes(block.tool.tool_name) && this.#made.get(results.get(block.id) ?? block);
      return tool ? { ...block, tool } : block;
    };
    return messages
      .toReversed()
      .flatMap((message) => {
        const all = mapChanged(message.content, settled);
        const content = all.filter((block) => block.type !== 'tool_use' || keepsOpenCalls || results.has(block.id));
        if (content.length === all.length) return all === message.content ? message : { ...message, content };
        this.context.notes.add('unsent_reply');
        return content.length > 0 ? { ...message, content } : [];
      })
      .reverse();
  }
}
