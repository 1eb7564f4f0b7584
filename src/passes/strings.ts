import { mapChanged, mapStrings } from '../../codecs/kit/json';
import { transcriptOf } from '../../codecs/kit/transcript';
import type { Block, Message, Transcript } from '../../schemas';

type Change = (text: string) => string;

function changeField<Owner, Key extends keyof Owner>(owner: Owner, key: Key, change: Change): Owner {
  const changed = mapStrings(owner[key], change);
  return changed === owner[key] ? owner : { ...owner, [key]: changed };
}

/** Changes what a block says, but not its ids, signatures or bytes. */
export function mapBlockText(block: Block, change: Change): Block {
  switch (block.type) {
    case 'text':
    case 'thinking':
      return changeField(block, 'text', change);
    case 'tool_use':
      return changeField(block, 'tool', change);
    case 'tool_result':
      return changeField(block, 'content', change);
    case 'artifact':
      return changeField(block, 'artifact', change);
    case 'image':
      return block;
  }
}

const mapMessages = (messages: Message[], change: Change) =>
  mapChanged(messages, (message) => {
    const content = mapChanged(message.content, (block) => mapBlockText(block, change));
    return content === message.content ? message : { ...message, content };
  });

/** Changes all the text of a transcript: title, messages, arguments, results, branches and subagents. */
export const mapText = ({ meta, messages, branches, subagents }: Transcript, change: Change): Transcript =>
  transcriptOf(changeField(changeField(meta, 'title', change), 'git_branch', change), mapMessages(messages, change), {
    branches: branches?.map((branch) => ({ ...branch, messages: mapMessages(branch.messages, change) })),
    subagents: subagents?.map((subagent) => ({ ...subagent, transcript: mapText(subagent.transcript, change) })),
  });
