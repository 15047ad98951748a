import {Pool} from 'undici';
import type {Transport} from './transport.ts';

const pools = new Map<string, Pool>();

export const undiciTransport: Transport = ({socket, ...options}) => {
  // The event stream is silent for as long as the fleet is, and a first clone takes as long as it takes.
  const pool = pools.get(socket) ?? new Pool('http://caco', {socketPath: socket, bodyTimeout: 0, headersTimeout: 0});
  pools.set(socket, pool);
  return pool.request(options);
};
