import {existsSync, renameSync} from 'node:fs';
import {writeFile} from '../../platform/files/write-file.ts';
import {folderRoute, messageFiles} from './folder-route.ts';
import type {Delivery, Route} from './route.ts';

/** The extension looks for messages at least once a second. */
const OFFER_MS = 3000;

/**
 * Offers a message to pi's extension, and types it if that does not take it. The offer is withdrawn by renaming the
 * very file that the extension would rename, so exactly one of the two gets the message.
 */
export function fallbackRoute(stateFolder: string, typed: Route): Route {
  const folder = folderRoute(stateFolder);
  const isTyped = (delivery: Delivery) => existsSync(messageFiles(stateFolder, delivery).withdrawn);

  function withdraw(delivery: Delivery): boolean {
    const {offered, withdrawn} = messageFiles(stateFolder, delivery);
    try {
      renameSync(offered, withdrawn);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
      throw error;
    }
  }

  return {
    goesMidTurn: (delivery) => folder.goesMidTurn?.(delivery) ?? false,
    obstacle: (delivery, sight) => (delivery.run.reported_at ? folder : typed).obstacle(delivery, sight),

    async prepare(delivery) {
      // A daemon that was killed as it put the message back in the queue may have left its record.
      await folder.clear(delivery);
      await typed.prepare(delivery);
    },

    progress: (delivery) => (isTyped(delivery) ? typed : folder).progress(delivery),

    async begin(delivery, sight) {
      if (delivery.run.reported_at) return folder.begin(delivery, sight);
      writeFile(messageFiles(stateFolder, delivery).withdrawn, '');
      await typed.begin(delivery, sight);
    },

    async finish(delivery, sight) {
      if (isTyped(delivery)) return typed.finish(delivery, sight);
      const isOverdue = Math.abs(Date.now() - Date.parse(delivery.message.sent_at ?? '')) > OFFER_MS;
      const mayType = isOverdue && sight.judgement.hasEndedTurn && !(await typed.obstacle(delivery, sight));
      if (!mayType || !withdraw(delivery)) return false;
      await typed.begin(delivery, sight);
      return true;
    },

    receipt(delivery, {reading}) {
      const isShown = reading.input !== 'draft' && (reading.isBusy || reading.body.includes(delivery.message.id));
      return isTyped(delivery) && isShown
        ? {status: 'accepted', reason: 'it was typed, and its screen shows that it took it'}
        : undefined;
    },

    async clear(delivery) {
      await folder.clear(delivery);
      await typed.clear(delivery);
    },
  };
}
