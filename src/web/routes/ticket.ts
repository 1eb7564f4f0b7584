import { Hono } from 'hono';
import { bears, unauthorised } from '../guards';

/** Gives the token for the ticket, once. */
export function ticketRoutes(ticket: string, token: string) {
  let isSpent = false;
  return new Hono().post('/api/token', (context) => {
    if (isSpent || !bears(context, ticket)) throw unauthorised();
    isSpent = true;
    return context.text(token);
  });
}
