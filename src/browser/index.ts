/**
 * Sessions in files that someone drops on a page, and downloads that their agent can resume. Nothing leaves the page.
 * @module txcript/browser
 */

export { type ErrorCode, TxcriptError } from '../../codecs/kit/errors';
export type { Location, SessionInfo } from '../../codecs/store';
export type { ReadResult } from '../convert/read';
export type { Warning } from '../sessions/list';
export type { LoadOptions } from '../sessions/load';
export type { DroppedFile, Progress } from './dropped';
export type { ResumeStep } from './instructions';
export type { TargetMachine } from './machine';
export { type OpenedSession, type OpenOptions, openFiles } from './open';
export { type PackedFile, type PackedSession, type PackOptions, packSession } from './pack';
export { type PackTarget, packTargets } from './targets';
