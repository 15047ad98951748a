import {request} from 'node:http';
import type {Transport} from './transport.ts';

export const nodeTransport: Transport = ({socket, body, ...options}) =>
  new Promise((resolve, reject) => {
    request({...options, socketPath: socket, agent: false}, (reply) => resolve({headers: reply.headers, body: reply}))
      .on('error', reject)
      .end(body);
  });
