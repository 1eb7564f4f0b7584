import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import * as z from 'zod/mini';

export const LOOPBACK = '127.0.0.1';

export const newSecret = () => randomBytes(32).toString('base64url');

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Whether a request bears a secret. Digests have one length, so the time taken says nothing about it. */
export const bears = (context: Context, secret: string) =>
  timingSafeEqual(digest(context.req.header('authorization') ?? ''), digest(`Bearer ${secret}`));

export const unauthorised = () =>
  new HTTPException(401, { message: 'Open the address that `txcript web` printed. It holds the token of this run.' });

export const needsToken =
  (token: string): MiddlewareHandler =>
  (context, next) => {
    if (!bears(context, token)) throw unauthorised();
    return next();
  };

/** Another site can point its own name at this machine, or send requests from its pages. Both show in a header. */
export const ownOriginOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = ({ req, env }, next) => {
  const own = [LOOPBACK, 'localhost']
    .map((name) => new URL(`http://${name}:${env.incoming.socket.localPort}`))
    .find(({ host }) => host === req.header('host'));
  if (!own || (req.header('origin') ?? own.origin) !== own.origin)
    throw new HTTPException(403, { message: 'This server answers only its own page.' });
  return next();
};

const [NONE, SELF] = [["'none'"], ["'self'"]];

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: ['data:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  referrerPolicy: 'no-referrer',
  xFrameOptions: 'DENY',
  strictTransportSecurity: false,
});

export const noStore: MiddlewareHandler = (context, next) => {
  context.header('Cache-Control', 'no-store');
  return next();
};

/** A request's parameters. One that the route does not know is refused, so none can be thought to have been obeyed. */
export function parameters<Shape extends z.core.$ZodLooseShape>(context: Context, shape: Shape) {
  const { data, error } = z.strictObject(shape).safeParse(context.req.query());
  if (!error) return data;
  const names = error.issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : issue.path));
  throw new HTTPException(400, { message: `Missing, wrong or unknown parameter: ${names.join(', ')}` });
}
