import {errorBody, Refusal, type Envelope} from '../../../../daemon-client/errors.ts';
import type {Mesh, Purpose} from './mesh.ts';
import type {Peers} from './peers.ts';

/** Something that one daemon asks another, and that no client may. Returns the function that asks it. */
export function question<Details extends object, Answer>(
  {mesh, peers}: {mesh: Mesh; peers: Peers},
  service: string,
  answer: (purpose: Purpose<Details>) => Answer | Promise<Answer>,
): (node: string, details: Details) => Promise<Answer> {
  mesh.serve<Details>(service, async (link, purpose) => {
    let envelope: Envelope;
    try {
      envelope = {ok: true, data: await answer(purpose)};
    } catch (error) {
      envelope = {ok: false, error: errorBody(error)};
    }
    link.resume().end(JSON.stringify(envelope));
  });

  return async (node, details) => {
    const link = await peers.open(node, service, details);
    const envelope = JSON.parse(Buffer.concat(await link.toArray()).toString()) as Envelope<Answer>;
    if (envelope.ok) return envelope.data;
    throw Refusal.from(envelope.error);
  };
}
