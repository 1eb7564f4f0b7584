import type { Codec, TargetSettings } from '../../codecs/kit/contracts/codec';
import { TxcriptError } from '../../codecs/kit/contracts/errors';
import type { PairedHistory } from '../../codecs/kit/model/steps';
import type { ReadOptions } from '../read/options';

/** A number of tokens, the room that the target has, or no limit. */
export type MaxTokens = number | 'budget' | 'none';

/** Options of every function that writes session text. Nothing is shortened or masked unless asked for. */
export interface WriteOptions extends TargetSettings, Pick<ReadOptions, 'now' | 'onNote'> {
  /** The id to write, in place of the source's. */
  id?: string;
  /** The working directory to write, in place of the source's. */
  cwd?: string;
  /** The messages to keep, by number: `"7"`, `"5-12"`, `"5-"`, `"-10"`, or several with commas. */
  range?: string;
  /** Fit the history into this many tokens. `"budget"` is the room that the target has, and `"none"` does not fit. */
  maxTokens?: MaxTokens;
  /** Mask credentials. */
  redact?: boolean;
  /** Whether readable reasoning is carried over. It is by default. */
  reasoning?: 'keep' | 'drop';
}

/** What a save into a store adds. */
export interface RewriteOptions extends WriteOptions {
  /** Has the last word on the steps. `fit` gives them within the budget, less the tokens that it is told to keep free. */
  finish?(fit: (reserved: number) => PairedHistory, budget: number): PairedHistory;
  /** Secrets that were named elsewhere, and are masked too. */
  secrets?: string[];
}

/** Options of a conversion. */
export interface Options extends ReadOptions, WriteOptions {}

const isString = (value: unknown) => typeof value === 'string';
const isPositive = (value: unknown) => typeof value === 'number' && value > 0;

const CHECKS: [names: (keyof WriteOptions)[], isValid: (value: unknown) => boolean, expected: string][] = [
  [['id', 'cwd', 'provider', 'model', 'dialect'], isString, 'a string'],
  [['contextWindow'], isPositive, 'a positive number'],
  [
    ['maxTokens'],
    (value) => value === 'budget' || value === 'none' || isPositive(value),
    'a positive number, "budget" or "none"',
  ],
  [['reasoning'], (value) => value === 'keep' || value === 'drop', '"keep" or "drop"'],
  [['redact'], (value) => typeof value === 'boolean', 'true or false'],
];

export const asksToFit = ({ maxTokens = 'none' }: WriteOptions) => maxTokens !== 'none';

/** Refuses a value that would otherwise be passed over, or taken for another. */
export function checkOptions(options: WriteOptions): void {
  for (const [names, isValid, expected] of CHECKS) {
    const name = names.find((name) => options[name] !== undefined && !isValid(options[name]));
    if (name) throw new TxcriptError('invalid_option', `\`${name}\` must be ${expected}`);
  }
}

/** Refuses a setting that the target has no place for. What a store found out for itself is not checked. */
export function checkSettings({ name, target }: Codec, options: WriteOptions): void {
  for (const setting of ['provider', 'model', 'dialect'] as const)
    if (options[setting] !== undefined && !(target && (target.settings?.includes(setting) ?? true)))
      throw new TxcriptError('invalid_option', `${name} has no place for a \`${setting}\``);
}
