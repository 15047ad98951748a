import {existsSync, rmSync} from 'node:fs';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {Sight} from '../activity/watcher.ts';
import {folderRoute, messageFiles} from './folder-route.ts';
import {isInTurn} from './readiness.ts';
import type {Delivery, Route} from './route.ts';

/**
 * For Claude Code and Codex. In the middle of a turn, steering is left for the hook that follows the next tool call,
 * which takes it as pi's extension would. All else is typed, and so is steering that the turn has ended without.
 */
export function hookRoute(stateFolder: string, typed: Route): Route {
  const folder = folderRoute(stateFolder);
  const filesOf = (delivery: Delivery) => messageFiles(stateFolder, delivery);
  const goesMidTurn = ({message, agent, run}: Delivery) =>
    message.kind === 'steer' && !isBorrowed(agent) && run.reported_at !== null;
  const routeFor = (delivery: Delivery, {judgement}: Sight) =>
    goesMidTurn(delivery) && isInTurn(judgement) ? folder : typed;

  return {
    goesMidTurn,
    obstacle: (delivery, sight) => routeFor(delivery, sight).obstacle(delivery, sight),
    prepare: (delivery) => typed.prepare(delivery),
    begin: (delivery, sight) => routeFor(delivery, sight).begin(delivery, sight),

    async progress(delivery) {
      const offer = await folder.progress(delivery);
      return offer === 'untouched' ? typed.progress(delivery) : offer;
    },

    async finish(delivery, sight) {
      const {offered, taken} = filesOf(delivery);
      if (!existsSync(offered)) return existsSync(taken) || typed.finish(delivery, sight);
      // Either this or the hook's rename comes first. If this does, the message is untouched, and queues again.
      if (sight.judgement.hasEndedTurn) rmSync(offered, {force: true});
      return sight.judgement.hasEndedTurn;
    },

    receipt: (delivery, sight) =>
      existsSync(filesOf(delivery).taken)
        ? {status: 'accepted', reason: 'its hook gave it to the model, after a tool call'}
        : typed.receipt(delivery, sight),

    async clear(delivery) {
      await folder.clear(delivery);
      await typed.clear(delivery);
    },
  };
}
