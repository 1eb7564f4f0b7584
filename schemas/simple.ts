import * as z from 'zod/mini';
import {
  artifactBlockSchema,
  imageBlockSchema,
  jsonSchema,
  messageSchema,
  metaSchema,
  textBlockSchema,
  thinkingBlockSchema,
  toolResultBlockSchema,
  toolUseBlockSchema,
} from './model';

const simpleBlockSchema = z.discriminatedUnion('type', [
  textBlockSchema,
  z.extend(z.partial(thinkingBlockSchema, { text: true }), { thinking: z.optional(z.string()) }),
  z.extend(z.partial(z.omit(toolUseBlockSchema, { tool: true }), { id: true }), {
    name: z.string(),
    input: z.optional(jsonSchema),
  }),
  z.partial(toolResultBlockSchema, { tool_use_id: true, content: true }),
  imageBlockSchema,
  artifactBlockSchema,
]);

export const simpleMessageSchema = z.extend(z.partial(messageSchema, { timestamp: true }), {
  content: z.optional(z.union([z.string(), z.array(simpleBlockSchema)])),
  stop_reason: z.optional(z.union([z.string(), z.object({ other: z.string() })])),
});

/** The forms of Simple that a producer should write. The reader takes more, and notes what it cannot use. */
export const simpleSchema = z.object({
  ...z.partial(metaSchema).shape,
  messages: z.array(simpleMessageSchema),
  branches: z.optional(z.array(z.object({ fork_at: z.int(), messages: z.array(simpleMessageSchema) }))),
  get subagents(): z.ZodMiniOptional<z.ZodMiniType<{ call_id?: string; transcript: SimpleDocument }[]>> {
    return z.optional(z.array(z.object({ call_id: z.optional(z.string()), transcript: simpleSchema })));
  },
});

/** One message of a Simple document. */
export type SimpleMessage = z.input<typeof simpleMessageSchema>;

/** A Simple document: the format that a custom agent writes by hand. */
export interface SimpleDocument extends Partial<z.input<typeof metaSchema>> {
  messages: SimpleMessage[];
  branches?: { fork_at: number; messages: SimpleMessage[] }[];
  subagents?: { call_id?: string; transcript: SimpleDocument }[];
}
