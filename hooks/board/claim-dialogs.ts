import {isRefusal} from '../../daemon-client/errors.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {confirm} from '../dialogs/menu.ts';
import {openSpawnForm} from '../dialogs/spawn-form.ts';
import {fleetStore} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import {aboutBead} from './move-dialogs.ts';
import {offer} from './asking.ts';
import {selectorOf} from './store.ts';

export function chooseAssignee(card: Card): void {
  const couldTakeIt = ({id, project, state, driven}: Agent) =>
    project === card.project && id !== card.holder_id && !hasEnded(state) && !driven;
  const agents = [...fleetStore.getState().agents.values()].filter(couldTakeIt).map((agent) => ({
    name: agent.name,
    aside: [agent.type, agent.state, ...agent.beads.slice(0, 1).map((id) => `holds ${id}`)].join(' · '),
    run: () => assign(card, agent),
  }));
  const options = [{name: 'A new agent…', run: () => openSpawnForm(card)}, ...agents];
  offer(`Give ${card.id} to`, options, {lines: aboutBead({...card, assignee: null})});
}

async function assign(card: Card, agent: Agent, force = false): Promise<void> {
  try {
    await surroundings.daemon.call('bd.assign', {...selectorOf(card), agent: agent.id, force});
    notify(`${agent.name} now holds ${card.id}`);
  } catch (error) {
    const couldBeForced = isRefusal(error, 'bead_claimed') || isRefusal(error, 'bead_blocked');
    if (!couldBeForced || force || !isAtRest()) throw error;
    confirm(`Give ${card.id} to ${agent.name} anyway?`, [error.message], {
      label: 'Give it anyway',
      run: () => assign(card, agent, true),
    });
  }
}

export function askToRelease(card: Card): void {
  confirm(`Release ${card.id}?`, [...aboutBead(card), 'Another can then claim it.'], {
    label: 'Release',
    run: () => surroundings.daemon.call('bd.release', selectorOf(card)).then(() => notify(`${card.id} is released`)),
  });
}
