// Put together at run time, so that no scanner takes this file for a leak.
const made = (prefix: string, length: number) => prefix + 'aB3dE6gH9'.repeat(20).slice(0, length);

export const GITHUB_TOKEN = made('ghp_', 36);

export const TOKENS = [
  GITHUB_TOKEN,
  made('sk-ant-api03-', 90),
  made('sk-proj-', 60),
  made('sk-', 48),
  made('sk_live_', 24),
  made('github_pat_', 60),
  made('glpat-', 20),
  made('xoxb-1234-', 24),
  made('AKIA', 16).toUpperCase(),
  made('AIza', 35),
  made('npm_', 36),
  [made('eyJ', 20), made('eyJ', 30), made('', 43)].join('.'),
];

export const KEY_LINE = made('MII', 61);
export const privateKey = (body = `${KEY_LINE}\n${KEY_LINE}`) =>
  ['-----BEGIN RSA PRIVATE', `KEY-----\n${body}\n-----END RSA PRIVATE KEY-----`].join(' ');
