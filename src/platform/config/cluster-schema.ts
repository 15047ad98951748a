import * as z from 'zod';
import {isLoopback} from '../nats/broker.ts';

export const brokerUrlSchema = () =>
  z
    .string()
    .regex(/^(nats|tls):\/\/[^\s/@]+\/?$/, {
      error: 'must be nats://HOST:PORT or tls://HOST:PORT, with no password in it',
      abort: true,
    })
    .refine((url) => URL.canParse(url), {error: 'is not a URL', abort: true});

/** A NATS deployment that Caco does not run. */
export const clusterSchema = () =>
  z
    .object({
      url: brokerUrlSchema(),
      token_file: z.string().min(1).optional(),
      creds_file: z.string().min(1).optional(),
      ca_file: z.string().min(1).optional(),
    })
    .refine(({url, token_file: token, creds_file: credentials}) => (token ?? credentials) || isLoopback(url), {
      path: ['url'],
      error: 'is not on loopback, so it needs token_file or creds_file',
    })
    .optional();
