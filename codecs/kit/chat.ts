import type { Json, JsonObject, Message, Transcript } from '../../schemas';
import type { Codec, ReadContext } from '../codec';
import { malformed, TxcriptError } from './errors';
import { asArray, asObject, asObjects, defined, isObject } from './json';
import { Notes } from './notes';
import { Tree, type TreeNode } from './tree';

/** A chat product's conversation: one JSON object, alone or as an element of an account export. */
export interface ChatFormat {
  isConversation(value: JsonObject): boolean;
  read(conversation: JsonObject, context: ReadContext): Transcript;
}

const candidatesIn = (document: Json | undefined, { isConversation }: ChatFormat): JsonObject[] =>
  isObject(document) && isConversation(document)
    ? [document]
    : asObjects(isObject(document) ? document.conversations : document).filter(isConversation);

function theOneWithContent(conversations: JsonObject[], format: ChatFormat, { now }: ReadContext) {
  const filled = conversations.filter((one) => format.read(one, { now, notes: new Notes() }).messages.length > 0);
  if (filled.length <= 1) return filled[0] ?? conversations[0];
  throw new TxcriptError(
    'several_sessions',
    `the text holds ${filled.length} conversations: pass one element of its array, or see them with \`txcript list --in FILE\` and name one as \`REF --in FILE\``,
  );
}

/** The reading half of a chat product's codec. */
export const chatReader = (id: string, format: ChatFormat): Pick<Codec, 'id' | 'detect' | 'read'> => ({
  id,
  detect: ({ document }) => candidatesIn(document, format).length > 0,
  read({ document }, context) {
    const all = candidatesIn(document, format);
    const conversation = all.length > 1 ? theOneWithContent(all, format, context) : all[0];
    if (!conversation) throw malformed(id, document === undefined ? 'it is not valid JSON' : 'it is no conversation');
    const elements = conversation === document ? all : asArray(asObject(document).conversations ?? document);
    context.notes.add('invalid_record', elements.length - all.length);
    return format.read(conversation, context);
  },
});

/** A message of a chat, in which every edit or retry starts a branch. */
export interface ChatNode extends TreeNode {
  /** Its own time, if it has one. */
  time: string | undefined;
  record: JsonObject;
}

/** Of two childless nodes with the same time, the later in the source. */
function latestLeaf(nodes: readonly ChatNode[]): ChatNode | undefined {
  const parents = new Set(nodes.map(({ parentId }) => parentId));
  const timeOf = ({ time }: ChatNode) => (time ? Date.parse(time) : 0);
  const leaves = nodes.filter(({ id }) => !parents.has(id));
  return leaves.sort((a, b) => timeOf(a) - timeOf(b)).at(-1) ?? nodes.at(-1);
}

/**
 * The branch that ends at `leafId`, or else the latest one, and the abandoned ones. `read` gives each message the
 * `line` of its node, which only serves to place the forks.
 */
export function readBranches(
  nodes: readonly ChatNode[],
  leafId: string | undefined,
  notes: Notes,
  read: (path: ChatNode[], notes: Notes) => Message[],
): Required<Pick<Transcript, 'messages' | 'branches'>> {
  const tree = new Tree<ChatNode>();
  for (const node of nodes) tree.add(node);
  const path = tree.pathTo(tree.get(leafId) ?? latestLeaf(tree.nodes), () => notes.add('broken_chain'));
  for (const [index, node] of path.entries()) node.line = index + 1;
  const messages = read(path, notes);
  const unnumbered = (numbered: Message[]) => numbered.map((message) => defined({ ...message, line: undefined }));
  const branches = tree.branches(new Set(path), messages, (other) => unnumbered(read(other, new Notes())));
  return { messages: unnumbered(messages), branches };
}
