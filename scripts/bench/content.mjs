// Made-up text with the mix of a real session: mostly ASCII code and logs, with quotes, escapes and some wide characters.
import { crc32, deflateSync } from 'node:zlib';

const THINGS = 'cart order invoice coupon refund stock price customer payment parcel ledger voucher queue'.split(' ');
const DEEDS = 'load save check merge round apply cancel retry parse fetch split sort'.split(' ');
const WIDE = ['crème brûlée', '送料は無料です', 'заказ готов', '9,99 €', '📦 ✓'];

function pngChunk(type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** In base64. Each row starts with its filter. */
export function greyPng(width, height, rows) {
  const header = Buffer.from([0, 0, width >> 8, width, 0, 0, height >> 8, height, 8, 0, 0, 0, 0]);
  const chunks = [pngChunk('IHDR', header), pngChunk('IDAT', deflateSync(rows)), pngChunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]).toString('base64');
}

/** The same seed gives the same content. */
export function contentFrom(seed) {
  let state;
  const restart = (from) => {
    state = Math.imul(from + 1, 0x9e3779b1) || 1;
  };
  restart(seed);
  function random() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const bytes = (length) => Buffer.from(Uint8Array.from({ length }, () => below(256)));
  const hex = (length) => bytes(length / 2).toString('hex');
  const name = () => `${pick(DEEDS)}_${pick(THINGS)}`;
  const label = () => (random() < 0.04 ? pick(WIDE) : `${pick(THINGS)} ${below(9999)}`);
  const path = () => `src/${pick(THINGS)}/${name()}.ts`;
  const filled =
    (separator, ...makers) =>
    (length) => {
      let text = pick(makers)();
      while (text.length < length) text += separator + pick(makers)();
      return text;
    };
  return {
    restart,
    random,
    bytes,
    hex,
    name,
    path,
    /** Many small values and a few large ones. */
    size: (least, most) => Math.round(least * (most / least) ** random()),
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(4).slice(1)}-8${hex(4).slice(1)}-${hex(12)}`,
    prose: filled(' ', () => `We ${pick(DEEDS)} the ${pick(THINGS)} for ${label()}.`),
    code: filled(
      '\n',
      () => `export function ${name()}(${pick(THINGS)}, options = { limit: ${below(500)} }) {`,
      () => `  const ${pick(THINGS)} = await ${name()}(options.limit, "${label()}");`,
      () => `  if (/\\s{${below(9)}}/.test(${pick(THINGS)}.name)) throw new Error("no ${label()}");`,
      () => `  // ${pick(DEEDS)} the ${pick(THINGS)} first`,
      () => '}\n',
    ),
    log: filled(
      '\n',
      () => `ok ${below(999)} - ${path()} takes ${label()} (${below(900)} ms)`,
      () => `    at ${name()} (/home/dev/shop/${path()}:${below(400)})`,
      () => `\x1b[2m{"event":"${name()}","about":"${label()}"}\x1b[0m`,
    ),
    png: (side) =>
      greyPng(
        side,
        side,
        bytes(side * (side + 1)).map((byte, at) => (at % (side + 1) ? byte : 0)),
      ),
  };
}
