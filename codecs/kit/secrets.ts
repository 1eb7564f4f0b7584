type Token = [prefix: RegExp, rest: RegExp];

/** Tokens whose prefix says what they are, and ends in a dash or an underscore. */
const SEPARATED: Token[] = [
  [/sk-/, /(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{32,}/], // Anthropic, OpenAI, OpenRouter
  [/[sr]k_(?:live|test)_/, /[A-Za-z0-9]{16,}/], // Stripe
  [/whsec_/, /[A-Za-z0-9]{24,}/],
  [/gh[pousr]_/, /[A-Za-z0-9]{30,}/],
  [/github_pat_/, /\w{22,}/],
  [/glpat-/, /[\w-]{20,}/],
  [/xox[abeprs]-/, /\d[A-Za-z0-9-]{9,}/], // Slack
  [/xapp-/, /\d-[A-Za-z0-9-]{20,}/],
  [/GOCSPX-/, /[\w-]{24,}/], // Google
  [/npm_/, /[A-Za-z0-9]{36}\b/],
  [/pypi-/, /AgE[\w-]{40,}/],
  [/hf_/, /[A-Za-z0-9]{34,}/],
  [/xai-|gsk_/, /[A-Za-z0-9]{40,}/],
  [/dop_v1_/, /[a-f0-9]{64}/],
];

const OTHERS: Token[] = [
  [/A[KS]IA/, /[A-Z0-9]{16}\b/], // AWS
  [/AIza/, /[\w-]{35}/], // Google
  [/ya29\./, /[\w-]{30,}/],
  [/SG\./, /[\w-]{20,30}\.[\w-]{40,}/], // SendGrid
  [/eyJ/, /[\w-]{8,2000}\.eyJ[\w-]{8,16000}\.[\w-]{20,}/], // a signed JSON web token
];

const prefixesOf = (tokens: Token[]) => tokens.map(([prefix]) => prefix.source).join('|');

const TOKEN = new RegExp(
  [...SEPARATED, ...OTHERS].map(([prefix, rest]) => `(?:${prefix.source})(?:${rest.source})`).join('|'),
  'g',
);
/** Nearly all text has no prefix at all, which these find out three times as fast as `TOKEN` and `AWS_SECRET` would. */
const PREFIXES = [
  new RegExp(`[-_](?<=${prefixesOf(SEPARATED)}|aws_|AWS_)`),
  new RegExp(`${prefixesOf(OTHERS)}|AccessKey`),
];

/** A token is a whole word. In JSON that was printed as text, though, it can follow the `n` of `\n`. */
const WORD_BEFORE = /(?<!\\)[A-Za-z0-9]$|\\[^nrt]$/;

/** The body stops at the next five dashes, so that text full of headers is still scanned once. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-(?!----)){0,20000})(-----END [A-Z ]{0,40}-----)?/g;
const KEY_MATERIAL = /[A-Za-z0-9+/]{32,}={0,2}/g;

const URL_PASSWORD = /(:\/\/[^\s:/?#@"'`<>]{0,200}:)([^\s/?#"'`<>]{1,500})(?=@[\w[])/g;
/** A variable, a template, or a password that is masked already. */
const PLACEHOLDER =
  /^(?:\$\{.*\}|\$\(.*\)|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\{.*\}|%(?:s|v|\(\w+\)s|\w+%)|\[.*\]|\*+|x{3,})$/;

/** In `http://host:80,dev@example.com` the URL has ended before the `@`. */
const PORT = /^\d{2,5}[,;)\]|\\]/;

const AWS_SECRET =
  /((?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY|SecretAccessKey)\\?["']?\s{0,4}[=:]\s{0,4}\\?["']?)[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+])/g;

/** The end of a colour code, such as `grep --color` puts before a match, is no word either. */
const COLOUR_BEFORE = /\[[\d;]*[mK]$/;

const followsWord = (before: string) => WORD_BEFORE.test(before) && !COLOUR_BEFORE.test(before);

const mask = (kind: string) => `[REDACTED:${kind}]`;

/** Masks the credentials that cannot be mistaken for anything else, and calls `onSecret` for each. */
export function maskSecrets(text: string, onSecret: () => void = () => {}): string {
  if (text.length < 10) return text;
  const found = (replacement: string) => {
    onSecret();
    return replacement;
  };
  let masked = text;
  if (PREFIXES.some((prefix) => prefix.test(text))) {
    masked = text
      .replace(TOKEN, (token, at: number) =>
        followsWord(text.slice(Math.max(0, at - 24), at)) ? token : found(mask('token')),
      )
      .replace(AWS_SECRET, (_whole, start: string) => found(start + mask('token')));
  }
  if (masked.includes('PRIVATE KEY')) {
    masked = masked.replace(PRIVATE_KEY, (whole, body: string, end: string | undefined) => {
      if (body.search(KEY_MATERIAL) < 0) return whole;
      // Output that was cut short has no end line, and what follows the key is then ordinary text.
      return found(end ? mask('private key') : whole.replace(KEY_MATERIAL, mask('private key')));
    });
  }
  if (masked.includes('://')) {
    masked = masked.replace(URL_PASSWORD, (whole, start: string, password: string) =>
      PLACEHOLDER.test(password) || PORT.test(password) ? whole : found(start + mask('password')),
    );
  }
  return masked;
}

/** Whether `maskSecrets` would change the text. */
export const holdsSecret = (text: string) => maskSecrets(text) !== text;
