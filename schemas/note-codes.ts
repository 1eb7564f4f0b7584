/** Every note code, with its kind and its wording. `#` stands for the count, and `{a|b}` for singular and plural. */
export const NOTE_CODES = {
  damaged_line: ['unreadable', '# damaged {line|lines} could not be read'],
  unknown_record: ['unreadable', '# {record|records} of an unknown kind {was|were} passed over'],
  invalid_record: ['unreadable', '# {record|records} lacked what is needed to read {it|them}'],
  unknown_block: ['unreadable', '# {part|parts} of a message had an unknown form and {was|were} passed over'],
  side_file: ['unreadable', '# {file|files} that the session refers to could not be read'],
  no_messages: ['unreadable', 'the session holds no messages'],

  partial_history: ['lost', 'the history starts in another file, so its beginning is missing'],
  archived_left: [
    'lost',
    '# {message|messages} that a compaction replaced or the user cleared {stays|stay} behind; any summary is kept',
  ],
  branches_left: ['lost', '# abandoned {branch stays|branches stay} behind'],
  subagents_left: ['lost', 'the inner turns of # {subagent|subagents} stay behind; the reports are kept'],
  reasoning_encrypted: ['lost', '# {piece|pieces} of encrypted reasoning can be read only by the vendor'],
  reasoning_dropped: ['lost', '# {piece|pieces} of reasoning {was|were} dropped, as asked'],
  content_encrypted: ['lost', '# encrypted {part|parts} can be read only by the vendor'],
  content_missing: ['lost', 'the source does not hold the content of # {attachment or result|attachments or results}'],
  image_dropped: ['lost', '# {image|images} that the target cannot take became {a placeholder|placeholders}'],
  binary_dropped: ['lost', '# binary {attachment is|attachments are} named but not carried'],
  system_dropped: ['lost', '# system {message has|messages have} no place in another agent'],
  output_shortened: ['lost', '# tool {output was|outputs were} shortened to fit the token budget'],
  turns_digested: ['lost', '# old {message|messages} gave way to a short digest to fit the token budget'],
  text_shortened: ['lost', '# very long {message was|messages were} shortened to fit the token budget'],
  target_shortens: ['lost', 'the target will show its model only part of # long tool {output|outputs}'],
  target_forgets: ['lost', 'by default the target will blank # old tool {output|outputs}, as it does its own'],

  harness_context: ['changed', "# of the source agent's own notices and set-up notes {was|were} left out"],
  unsent_reply: ['changed', '# aborted {reply|replies} that the source no longer sends {was|were} left out'],
  summary_encrypted: [
    'changed',
    '# compaction {summary is|summaries are} encrypted, so the full earlier turns are kept',
  ],
  script_unpacked: ['changed', '# {script|scripts} became the calls that {it|they} made'],
  reasoning_as_text: ['changed', '# {piece|pieces} of reasoning became labelled text'],
  signature_removed: ['changed', '# reasoning {signature|signatures} that only the issuer accepts {was|were} removed'],
  tool_translated: ['changed', "# {call uses|calls use} the target's own tools, less any options that those lack"],
  tool_foreign: ['changed', '# {call keeps|calls keep} the name of a tool that the target may not have'],
  command_as_text: ['changed', '# {command|commands} that the user ran became text'],
  artifact_as_text: ['changed', '# {artifact|artifacts} became text'],
  image_enlarged: ['changed', '# tiny {image was|images were} scaled up to a size that the target takes'],
  image_moved: ['changed', '# {image|images} moved into the next user message'],
  secret_masked: ['changed', '# {secret was|secrets were} masked'],
  identifier_changed: ['changed', "# call {id or tool name was|ids or tool names were} respelled for the target's API"],
  session_id_changed: ['changed', 'the session has a new id, in the form that the target accepts'],
  cwd_replaced: ['changed', "the session's directory is unknown or gone, so the current one is used"],

  broken_chain: ['repaired', '# {gap|gaps} in the chain of records {was|were} bridged'],
  missing_result: ['repaired', '# {call|calls} without a result {is|are} marked as having an unknown outcome'],
  stray_result: ['repaired', '# {result|results} without a call became text'],
  late_result: ['repaired', '# late {result was|results were} moved up to {its call|their calls}'],
  broken_text: ['repaired', 'broken characters were replaced in # {place|places}'],
  image_relabelled: ['repaired', '# {image|images} had the wrong media type'],

  bookkeeping: ['skipped', '# bookkeeping {record|records} that no model saw'],
  unknown_field: ['skipped', '# binary {record has|records have} fields that txcript does not read'],
  hidden: ['skipped', '# {entry|entries} that the user hid from the model'],
  blank: ['skipped', '# blank {block or message|blocks or messages}'],
} as const satisfies Record<string, readonly [kind: string, wording: string]>;

/** The closed set of note codes. */
export type NoteCode = keyof typeof NOTE_CODES;
