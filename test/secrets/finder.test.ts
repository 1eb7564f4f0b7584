import { describe, expect, test } from 'vitest';
import { maskJson, maskSecrets, repeatMasker } from '../../codecs/kit/secrets';
import { redact } from '../../src';
import { assistant, ran, transcriptFrom } from '../support/build';
import { GITHUB_TOKEN } from '../support/secrets';
import { edge, madeUp, shows } from './made-up';
import { moreHarmlessSamples, moreSecretSamples } from './more-samples';
import { harmlessSamples, secretSamples } from './samples';

const secrets = [...secretSamples('a'), ...moreSecretSamples('a')];
const harmless = [...harmlessSamples('a'), ...moreHarmlessSamples('a')];
const { alnum, base64 } = madeUp('finder');
const VALUE = `${alnum(20)}7`;

const FORMS = {
  'as it is': (text) => text,
  'with line numbers': (text) => text.replace(/^/gm, '    42\t'),
  'from grep': (text) => text.replace(/^/gm, 'src/a.txt:42:'),
  'in a diff': (text) => text.replace(/^/gm, '+'),
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'printed as JSON': (text) => JSON.stringify({ output: text }),
  'in colour': (text) => text.replace(/\w{6}/g, '\x1b[31m$&\x1b[m'),
};

test('a mark that stands by chance in encrypted reasoning, or in any long run of base64url, is no token', () => {
  const mark = `-sk_${alnum(40)}7`;
  const runs = [`gAAAAAB${alnum(9)}${mark}`, JSON.stringify({ data: alnum(300) + mark })];
  expect(runs.map((run) => maskSecrets(run))).toEqual(runs);
  expect(maskSecrets(`gAAAAAB${alnum(9)} ${alnum(64)}${mark}`)).toMatch(/-\[REDACTED:token]$/);
});

describe.each(Object.entries(FORMS))('%s', (form, shown) => {
  // Some samples have such marks of their own.
  const fits = (text) => form === 'as it is' || !/^ +\d+[\t→]|\n\S+-\d+-|^[-+]\S|\\[n"/]|\p{Cc}\[/u.test(text);

  test('every secret goes, and a second pass changes nothing', () => {
    const masked = secrets
      .filter(({ text }) => fits(text))
      .map(({ text, secret }) => [maskSecrets(shown(text)), secret]);
    expect(masked.length).toBeGreaterThan(250);
    expect(masked.filter(([text, secret]) => shows(text.replace(/\p{Cc}\[\d*m/gu, ''), secret))).toEqual([]);
    expect(masked.filter(([text]) => maskSecrets(text) !== text)).toEqual([]);
  });

  test('no harmless text changes', () => {
    const texts = harmless.filter(fits).map(shown);
    expect(texts.map((text) => maskSecrets(text)).filter((text, at) => text !== texts[at])).toEqual([]);
  });
});

test('at least 99.5% go, whatever the random values are', () => {
  const samples = [...'bcdefghijk'].flatMap((seed) => [...secretSamples(seed), ...moreSecretSamples(seed)]);
  expect(samples.filter(({ text, secret }) => shows(maskSecrets(text), secret)).length).toBeLessThan(
    samples.length / 200,
  );
});

test.each([
  ['A=1\nDB_PASSWORD=§\nB=2', 'password'],
  ['Server=db;Password=§;Encrypt=true', 'password'],
  ['{"out":"{\\"token\\":\\"§\\"}\\nnext"}', 'token'],
  ['curl -H "Authorization: Bearer §" https://acme.io/?a=b', 'token'],
  ['f(api_key="§", retries=3)', 'token'],
  ['postgres://app:§@db/shop?owner=me@acme.io', 'password'],
  ['The password is §.', 'password'],
])('only the value goes from %j', (text, kind) =>
  expect(maskSecrets(text.replace('§', VALUE))).toBe(text.replace('§', `[REDACTED:${kind}]`)),
);

test('a password may hold an escaped quote', () =>
  expect(maskSecrets(`{"password": "ab\\"${VALUE}", "a": 1}`)).toBe('{"password": "[REDACTED:password]", "a": 1}'));

test('a token that codes or the zeros of UTF-16 split goes whole', () => {
  const split = (mark) => `é ${GITHUB_TOKEN.slice(0, 3)}${mark}${GITHUB_TOKEN.slice(3)} b`;
  for (const mark of ['\x1b[m\x1b[K', '\\u001b[0m', '\0', '\x1b]8;;\x07'])
    expect(maskSecrets(split(mark))).toBe('é [REDACTED:token] b');
});

describe('structured values', () => {
  test.each([
    { a: [{ b: { aws_secret_access_key: VALUE } }] },
    { env: [{ name: 'DB_PASSWORD', value: VALUE }] },
    { outputs: { db_password: { sensitive: true, value: VALUE } } },
    { element: 'Password field', text: VALUE },
    { headers: { Authorization: `Bearer ${VALUE}` } },
    { headers: [['X-Api-Key', VALUE]] },
    { headers: { 'set-cookie': [`sid=${VALUE}; Path=/`] } },
    { api_keys: [VALUE] },
    { argv: ['login', '--password', VALUE, '--quiet'] },
    { argv: ['curl', '-u', `bob:${VALUE}`] },
    { lines: [edge('BEGIN'), base64(43) + VALUE, edge('END')] },
  ])('secret %# goes, once', (value) => {
    const masked = maskJson(value);
    expect(JSON.stringify(masked)).not.toContain(VALUE);
    expect(maskJson(masked)).toBe(masked);
  });

  test('a number may be a password', () =>
    expect(maskJson({ password: 48151623, max_tokens: 4096 })).toEqual({
      password: '[REDACTED:password]',
      max_tokens: 4096,
    }));

  test('the shape stays', () =>
    expect(maskJson({ argv: ['mysql', '-u', 'a', `-p${VALUE}`, 'shop'], port: 1 })).toEqual({
      argv: ['mysql', '-u', 'a', '-p[REDACTED:password]', 'shop'],
      port: 1,
    }));

  test.each([
    { key: 'Enter', max_tokens: 100, pageToken: VALUE, id: VALUE },
    { required: ['password', 'email'], properties: { password: { type: 'string', description: 'The password' } } },
    { name: 'password', value: '$DB_PASSWORD' },
    { name: 'Write', file_path: '/src/password.ts', content: 'export {}' },
  ])('harmless value %# is not even copied', (value) => expect(maskJson(value)).toBe(value));

  test('a text file that is kept as base64 is masked inside', () => {
    const { data } = maskJson({ type: 'base64', data: btoa(`DB_PASSWORD=${VALUE}\n`) });
    expect(atob(data)).toBe('DB_PASSWORD=[REDACTED:password]\n');
  });
});

describe('repeats', () => {
  test('go wherever they stand', () =>
    expect(repeatMasker([VALUE])?.(`${VALUE}, x${VALUE.slice(0, 5)}\x1b[m${VALUE.slice(5)}`)).toBe(
      '[REDACTED:token], x[REDACTED:token]',
    ));

  test("of a word, a number or the project's name are not looked for", () =>
    expect(repeatMasker(['sunflower', '12345678', 'a1b2', 'shop2026'], '/home/dev/shop2026')).toBeUndefined());
});

test.each([
  'key',
  'key=',
  'password=',
  'password="',
  'password: a.',
  'token ',
  'password\\"',
  'password: |\n',
  'secret=a(',
  '://a:',
  '://a:@',
  '_key_',
  'a_key_A',
  're_',
  'hvs.',
  'EAA',
  'eyJ-',
  'curl ',
  'mysql ',
  'echo a|',
  'cookie sid',
  'login(a,',
  'a,password\n',
  '\na,password\nb,1',
  'key  ',
  'a|key|',
  '\x1b[',
  'api_keys:\n - ',
  'tokens=["abcdefghijklmnopq", ',
  '\x1b]',
  '\\',
  `${base64(40)} `,
  `${edge('BEGIN')}${base64(40)}`,
])('takes linear time over %j', (piece) => {
  const started = process.cpuUsage();
  maskSecrets(`PRIVATE KEY ${piece.repeat(1e6 / piece.length)}`);
  expect(process.cpuUsage(started).user).toBeLessThan(2e6);
});

test.each([
  ['echo $DB_PASSWORD', true],
  ['cd api && printenv STRIPE_WEBHOOK_SECRET', true],
  ['terraform output -raw admin_password', true],
  ['gcloud auth print-access-token', true],
  ['echo $BUILD_ID', false],
])('the output of `%s` is masked, with its repeats: %s', (command, isMasked) => {
  const { messages } = redact(transcriptFrom([...ran('a', command, `${VALUE}\n`), assistant(`It is ${VALUE}.`)]));
  expect(JSON.stringify(messages).split(VALUE)).toHaveLength(isMasked ? 1 : 3);
});

test.each([
  [`${alnum(12)}42`, true],
  ['process.env.DB_PASSWORD2', false],
])('what an edit puts in place of a secret is masked: %#', (new_string, isMasked) => {
  const tool = { name: 'Edit', file_path: '/shop/.env', old_string: VALUE, new_string };
  const edit = assistant({ type: 'tool_use', id: 'b', tool });
  const { messages } = redact(transcriptFrom([...ran('a', 'cat .env', `DB_PASSWORD=${VALUE}`), edit]));
  expect(JSON.stringify(messages).includes(new_string)).toBe(!isMasked);
});
