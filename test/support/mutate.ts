/** Numbers from 0 up to a limit, the same ones for the same seed. */
export function randomFrom(seed: number): (limit: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % Math.max(1, limit);
  };
}

type Random = ReturnType<typeof randomFrom>;

const ODD_VALUES = [
  ...['null', 'true', '0', '-1', '1.5', '1e308', '9007199254740993', '""', '[]', '{}', '[null]', '[[]]'],
  ...[
    '"__proto__"',
    '"constructor"',
    '"\\ud83d"',
    '"../../x"',
    '"\\u0000"',
    '{"__proto__":{"polluted":1}}',
    '{"toString":1}',
  ],
];

const VALUE = /(?<=":\s*)("(?:[^"\\]|\\.)*"|-?\d[\d.]*|null|true|false|[{[])/g;

/** Gives a field another value, or that of another field, which also makes loops of parents. */
function withOddValue(text: string, random: Random): string {
  const values = [...text.matchAll(VALUE)];
  const [target, other] = [values[random(values.length)], values[random(values.length)]];
  if (!target || !other) return text;
  const isOpening = (value: string) => value === '{' || value === '[';
  const value = random(3) === 0 && !isOpening(other[0]) ? other[0] : ODD_VALUES[random(ODD_VALUES.length)];
  // An object or an array is moved to a key that nothing reads.
  const replacement = isOpening(target[0]) ? `${value},"unread":${target[0]}` : value;
  return text.slice(0, target.index) + replacement + text.slice(target.index + target[0].length);
}

function withLinesShuffled(text: string, random: Random): string {
  const lines = text.split('\n');
  const [line = ''] = random(2) ? lines.splice(random(lines.length), 1) : [lines[random(lines.length)]];
  if (random(3)) lines.splice(random(lines.length), 0, line);
  return lines.join('\n');
}

function withBytesDamaged(bytes: Buffer, random: Random): Buffer {
  if (random(5) === 0) return bytes.subarray(0, random(bytes.length));
  const copy = Buffer.from(bytes);
  for (let left = 1 + random(1 + (bytes.length >> 10)); left > 0; left--) copy[random(copy.length)] = random(256);
  return copy;
}

/** A file with a few random faults. */
export function mutate(bytes: Buffer, random: Random): Buffer {
  if (bytes.includes(0) || random(8) === 0) return withBytesDamaged(bytes, random);
  let text = bytes.toString();
  for (let left = 1 + random(12); left > 0; left--) text = (random(8) ? withOddValue : withLinesShuffled)(text, random);
  return Buffer.from(text);
}
