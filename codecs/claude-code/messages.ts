import type { Block, JsonObject, Message } from '../../schemas';
import { readAnthropicContent, readAnthropicUsage } from '../kit/anthropic';
import { imageBlock, injectedBlock, stopOf } from '../kit/blocks';
import { asObject, asString, asText } from '../kit/json';
import type { Notes } from '../kit/notes';
import { refineResult } from './results';
import { UserTextReader } from './user-text';

/** What an `@file` mention put before the model. */
function mentionedFile({ filename, content }: JsonObject): Block[] {
  const file = asObject(asObject(content).file);
  const label = `[Attached file: ${asString(filename) ?? ''}]`;
  if (typeof file.base64 === 'string' && asObject(content).type === 'image') {
    return [injectedBlock(label), imageBlock(asString(file.type) ?? '', file.base64)];
  }
  return [injectedBlock(`${label}\n${asString(file.content) ?? JSON.stringify(file.cells ?? '')}`)];
}

/** Turns one line of the chain into what the model gets from it. */
export class MessageReader {
  private readonly userText = new UserTextReader();

  constructor(private readonly notes: Notes) {}

  read(record: JsonObject, line: number, timestamp: string): Message | undefined {
    if (record.type === 'assistant') return this.assistant(record, line, timestamp);
    const content = this.userContent(record, line);
    if (content.length === 0) return undefined;
    const message: Message = { role: 'user', content, timestamp, line };
    if (record.isCompactSummary === true) message.summary = true;
    return message;
  }

  private assistant(record: JsonObject, line: number, timestamp: string): Message | undefined {
    const { model, content, stop_reason, usage } = asObject(record.message);
    if (model === '<synthetic>' || record.isApiErrorMessage === true) return void this.notes.add('harness_context');
    if (content == null) return void this.notes.at('invalid_record', line);
    return {
      role: 'assistant',
      content: readAnthropicContent(content, { notes: this.notes, line }),
      timestamp,
      model: asText(model),
      stop_reason: stopOf(stop_reason),
      usage: readAnthropicUsage(usage),
      line,
    };
  }

  private userContent(record: JsonObject, line: number): Block[] {
    if (record.type === 'attachment') return this.attachment(asObject(record.attachment), line);
    const content = record.subtype === 'local_command' ? record.content : asObject(record.message).content;
    if (record.type === 'user' && content == null) this.notes.at('invalid_record', line);
    else if (record.type === 'user' || record.subtype === 'local_command')
      return this.userBlocks(content, record, line);
    else this.notes.add('bookkeeping');
    return [];
  }

  private userBlocks(content: JsonObject[string], record: JsonObject, line: number): Block[] {
    const blocks: Block[] = [];
    for (const block of readAnthropicContent(content, { notes: this.notes, line })) {
      const read =
        block.type === 'tool_result'
          ? refineResult(block, asObject(record.toolUseResult))
          : block.type === 'text'
            ? this.userText.read(block.text, record, line)
            : block;
      if (read) blocks.push(read);
      else this.notes.add('harness_context');
    }
    return blocks;
  }

  private attachment(attachment: JsonObject, line: number): Block[] {
    const { type, prompt, commandMode = 'prompt', origin, isMeta, filename, snippet, content } = attachment;
    if (type === 'queued_command') {
      return this.userBlocks(prompt, { origin, isMeta: isMeta === true || commandMode !== 'prompt' }, line);
    }
    if (type === 'file' && asObject(content).type !== 'pdf') return mentionedFile(attachment);
    if (type === 'edited_text_file' && typeof snippet === 'string') {
      return [injectedBlock(`[Changed outside the conversation: ${asString(filename) ?? ''}]\n${snippet}`)];
    }
    if (type === 'selected_lines_in_ide' && typeof content === 'string') {
      return [injectedBlock(`[Selected in the editor: ${asString(filename) ?? ''}]\n${content}`)];
    }
    this.notes.add(type === 'file' ? 'binary_dropped' : 'harness_context');
    return [];
  }
}
