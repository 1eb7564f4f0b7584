export const BULK = {
  start: /^\{"type":"(?:api-request|file-history)[a-z-]{0,12}",/,
  marks: ['"sessionId"', '"parentUuid"'],
};
const SHORTEST_BULK = 1000;
/** A line's own session id starts within so many characters. */
const HEAD_LENGTH = 50;

/** Whether a line is a long record of a request or of files, and whole: a torn one may have another record after it. */
export const isBulkyBookkeeping = (line: string) =>
  line.length > SHORTEST_BULK &&
  BULK.start.test(line) &&
  line.endsWith('}') &&
  !BULK.marks.some((mark) => line.includes(mark, HEAD_LENGTH));
