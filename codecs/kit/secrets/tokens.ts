import { type Rule, rule } from './scan';
import { isRandom, PLACEHOLDER } from './values';

/** A token is a whole word, though it may follow an escape such as `%3D`, or what is left of a colour code. */
const WORD_BEFORE = /[a-z\d](?<!%\w\w|\\u\w{4}|\[[\d;]*[mK]|\/bot)$/i;

/** Encrypted reasoning and other long runs of base64url hold a mark now and then by chance. */
const RUN_BEFORE = /^[\w-]{200}$|gAAAAA[\w-]*$/;

/** A branch or a variable may start as a token does, but its parts are short, or words. */
const isToken = (text: string) =>
  !PLACEHOLDER.test(text) &&
  /[^\W_]{10}|[a-z][A-Z]\w*\d|-\w{4}-\w{12}/.test(text) &&
  (isRandom(text) || /^(?:gh._|sk[-_]|A[KSI]|ey).*[^\W_]{14}/.test(text) || /(?=[^\W_]{0,30}\d)[^\W_]{32}/.test(text));

/** A token that has one of some marks. If the mark is not at its start, a group looks back to that. */
const token = (marks: string, rest: RegExp): Rule =>
  rule(marks, rest.source, ({ 1: toMark, index }, end, spans, text) => {
    const start = toMark ? text.lastIndexOf(toMark, index) : index;
    const before = (length: number) => text.slice(Math.max(0, start - length), start);
    if (!WORD_BEFORE.test(before(16)) && isToken(text.slice(start, end)) && !RUN_BEFORE.test(before(200)))
      spans.push([start, end, 'token']);
    // A token may start inside a longer name, but a long run is not read again for each mark in it.
    else if (end - index < 200) return 0;
  });

/** Tokens that say what they are, wherever they stand. docs/secrets.md names the vendors. */
export const TOKENS = [
  token(
    'sk-|sk_|whsec_|ghp_|gho_|ghu_|ghs_|ghr_|npm_|hf_|gsk_|r8_|dop_v1_|doo_v1_|dor_v1_|shpat_|shpca_|shppa_|shpss_|glsa_|sntryu_|sbp_|lin_oauth_|ntn_|secret_|figd_|pscale_|rubygems_|lsv2_|pcsk_|nfp_|napi_|bkua_|rnd_|re_|fw_|fo1_|tfp_|phx_|sgp_|sqa_|sqp_|squ_|jina_|pnu_|vcp_|vck_|rpa_|e2b_|AVNS_|CCIPAT_|CLOJARS_|xoxa-|xoxb-|xoxc-|xoxe-|xoxp-|xoxr-|xoxs-|xapp-|GOCSPX-|pypi-|xai-|pplx-|nvapi-|tvly-|csk-|fc-|pul-|PMAK-|NRAK-|NRII-|sq0atp-|sq0csp-|xkeysib-|xsmtpsib-|tskey-|CFPAT-|FLWSECK-|pat-na1-|pat-eu1-|AGE-SECRET-KEY-|AIza|AKCp|cmVmdGtu|LTAI|dapi|HRKU-|GR1348941|sha256~|wandb_v1_|tgp_v1_|EZAK|cfut_',
    /[\w-]{19,}/,
  ),
  token(
    'glpat-|glptt-|gldt-|glrt-|glcbt-|gloas-|glagent-|hvs.|hvb.|hvr.|ya29.|SG.|dp.pt.|dp.st.|dp.sa.|dp.ct.|sl.|sk.ey|dt0c01.|1//0',
    /(?=[\w.-]{20})[\w-]+(?:\.[\w-]{2,}(?=[\w.-]{6})[\w-]*){0,3}/,
  ),
  // In base64: Atlassian, Grafana, Sentry, Fly, 1Password, Docker's logins, AWS sessions, database URLs and whole PEM keys.
  token(
    'ATATT|ATCTT|ATBB|eyJrIjoi|glc_|sntrys_|fm2_|ops_ey|eyJhdXRocyI6|IQoJb3JpZ2lu|FwoGZXIvYXdz|ABSK|cG9zdGdyZX|bXlzcWw6|bW9uZ29kY|cmVkaXM6|LS0tLS1CRUdJTiBQUklW|LS0tLS1CRUdJTiBSU0EgUFJJ|LS0tLS1CRUdJTiBFQyBQ|LS0tLS1CRUdJTiBPUEVO',
    /[\w+/=-]{28,}/,
  ),
  // The way that most newer vendors spell a token, after a short name of their own.
  token(
    '_pat_|_oat_|_sk_|_api_|_key_|_token_|_secret_|_live_|_test_|_prod_',
    /(?<=(?<![a-z\d])(?!pk|pub|cs_)([a-z]{2,8})_[a-z]+_)(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}/,
  ),
  token('AKIA|ASIA', /[A-Z\d]{16}\b/),
  token('eyJ', /(?<![\w-]{4}eyJ)[\w-]{8,2000}\.eyJ[\w-]{8,16000}\.[\w-]{20,}/), // a signed JSON web token
  token(':AA', /(?<=(\d{8,10}):AA)[\w-]{32,}/), // Telegram
  token('-us', /(?<=([a-f\d]{32})-us)\d+/), // Mailchimp
  token('7Q~|8Q~', /(?<=([\w~.-]{3})\dQ~)[\w~.-]{31,}/), // Microsoft Entra
  token('.atlasv1.', /(?<=(\w{14})\.atlasv1\.)[\w-]{40,}/), // Terraform
  token('pat', /\w{14}\.[a-f\d]{64}/), // Airtable
  token('cio', /[A-Za-z\d]{32}\b/), // crates.io
  token('EAA', /(?<!\w[+/]EAA)[\w-]{60,}(?![\w+/=-])/), // Meta and Square
  token('key-', /(?<![\w-]key-)[a-f\d]{32}\b/), // Mailgun
  token('MTA|MTE|MTI|MTM|MTQ', /\w{21,23}\.[\w-]{6}\.[\w-]{27,}/), // Discord
];
