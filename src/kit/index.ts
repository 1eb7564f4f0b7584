/**
 * What a harness is made of: the contracts, the helpers that txcript's own codecs use, and the conformance suite.
 * @module txcript/kit
 */
export type * from '../../codecs/kit/contracts/agent';
export type * from '../../codecs/kit/contracts/children';
export type * from '../../codecs/kit/contracts/codec';
export {
  ArchiveNeeded,
  type ErrorCode,
  type ErrorReason,
  malformed,
  TxcriptError,
} from '../../codecs/kit/contracts/errors';
export type * from '../../codecs/kit/contracts/excerpts';
export { type ContinuationFold, defineHarness, type Harness } from '../../codecs/kit/contracts/harness';
export type * from '../../codecs/kit/contracts/host';
export { type AnyNoteCode, Notes, type OwnNoteCode } from '../../codecs/kit/contracts/notes';
export type * from '../../codecs/kit/contracts/questions';
export type * from '../../codecs/kit/contracts/records';
export { Source } from '../../codecs/kit/contracts/source';
export type * from '../../codecs/kit/contracts/store';
export {
  anthropicPart,
  type Place,
  readAnthropicBlock,
  readAnthropicContent,
  readAnthropicUsage,
} from '../../codecs/kit/formats/anthropic';
export { ExistingRecords } from '../../codecs/kit/formats/existing-records';
export { partsAsDocument } from '../../codecs/kit/formats/json-document';
export { jsonLine, lineFormat, parseRecords } from '../../codecs/kit/formats/jsonl';
export { logOrDocument } from '../../codecs/kit/formats/log-or-document';
export { columnText, hasColumns, isDatabase, withDatabase } from '../../codecs/kit/formats/sqlite/database';
export { jsonRows } from '../../codecs/kit/formats/sqlite/rows';
export { binaryArtifact, textArtifact } from '../../codecs/kit/model/artifacts';
export {
  contentOf,
  dataUrl,
  imageBlock,
  imageFromUrl,
  injectedBlock,
  isImage,
  isText,
  type Outcome as ResultFields,
  type Part,
  partsOf,
  resultBlock,
  resultImages,
  resultText,
  stopOf,
  textBlock,
  textBlocks,
  textOf,
  thinkingBlock,
  usageOf,
} from '../../codecs/kit/model/blocks';
export { type Call, interpretCall, type Todo } from '../../codecs/kit/model/calls';
export { withRepliesJoined, withResultsJoined } from '../../codecs/kit/model/joining';
export { withKey } from '../../codecs/kit/model/origins';
export { type Outcome, outcomeOf } from '../../codecs/kit/model/outcome';
export { matchCalls, type Pairing } from '../../codecs/kit/model/pairing';
export { type FileChange, formatPatch, parsePatch, patchTool, type Replacement } from '../../codecs/kit/model/patch';
export { firstPrompt } from '../../codecs/kit/model/requests';
export type { Exchange, History, PairedHistory, Step } from '../../codecs/kit/model/steps';
export { type Ending, type Stamp, Timeline } from '../../codecs/kit/model/timeline';
export {
  commonCall,
  mappedTool,
  type NativeCall,
  rawTool,
  renameKeys,
  type ToolMappings,
  typeCall,
  untypeCall,
} from '../../codecs/kit/model/tools';
export { archive, lastModel, titleToSave, transcriptOf } from '../../codecs/kit/model/transcript';
export { Tree, type TreeNode } from '../../codecs/kit/model/tree';
export { type Child, feedLog, readLogOrDocument, readSessionFile, withChildren } from '../../codecs/kit/stores/driver';
export {
  filesUnder,
  isSafeName,
  readFileText,
  readFileTextIfPresent,
  readJsonIfPresent,
} from '../../codecs/kit/stores/files';
export { appSettingsFolder, appSettingsPlaces, filesIn, foldersIn, layoutOf } from '../../codecs/kit/stores/folders';
export { type Following, kept } from '../../codecs/kit/stores/following';
export { describeEach, describeLog, filesInSubfolders, infoOf, listingContext } from '../../codecs/kit/stores/listing';
export type { Reach } from '../../codecs/kit/stores/live-end';
export { type LogFacts, logRecords } from '../../codecs/kit/stores/log-records';
export type { Part as IndexedPart, PartIndex } from '../../codecs/kit/stores/part-index';
export {
  type Links,
  type OwnFields,
  type RecordEdit,
  relinking,
  withoutNoteAt,
} from '../../codecs/kit/stores/record-edits';
export { fromBase64, toBase64 } from '../../codecs/kit/values/bytes';
export { derivedUuid, idSequence, UUID_V4_IDS, UUID_V7_IDS, uuidSequence } from '../../codecs/kit/values/ids';
export {
  asArray,
  asCount,
  asInteger,
  asObject,
  asObjects,
  asString,
  asText,
  defined,
  isObject,
  lookUp,
  parseJson,
  unwrapJson,
} from '../../codecs/kit/values/json';
export { asTime, epochMilliseconds, millisecondTime, risingClock } from '../../codecs/kit/values/time';
export type {
  Block,
  Branch,
  Json,
  JsonObject,
  Message,
  Meta,
  Note,
  NoteCode,
  Subagent,
  Tool,
  ToolResultBlock,
  ToolUseBlock,
  Transcript,
} from '../../schemas';
export { type ConformanceCheck, type ConformanceOptions, checkConformance, conformanceChecks } from './conformance';
