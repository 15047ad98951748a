import {readFileSync} from 'node:fs';
import {request} from 'node:http';
import {json} from 'node:stream/consumers';
import {operatorTokenPath, socketPath} from '../../daemon-client/locations.ts';

export function operatorToken(fleet) {
  return readFileSync(operatorTokenPath(fleet.stateFolder), 'utf8').trim();
}

/** Sends a request, such as `GET /status`, to the fleet's daemon. Resolves to the envelope and its HTTP status. */
export function send(fleet, route, {body, token = operatorToken(fleet), headers = {}} = {}) {
  const [method, path] = route.split(' ');
  const options = {method, path: `/api/v1${path}`, headers: {authorization: `Bearer ${token}`, ...headers}};
  return new Promise((resolve, reject) => {
    request({...options, socketPath: socketPath(fleet.stateFolder), agent: false}, (reply) =>
      json(reply).then((envelope) => resolve({status: reply.statusCode, ...envelope}), reject),
    )
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}
