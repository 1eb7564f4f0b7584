/**
 * The common model, Simple and the Report as zod schemas.
 * @module txcript/schemas
 */
export * from './model';
export * from './note-codes';
export * from './report';
export * from './simple';
