import type {Feature} from '../../feature.ts';
import type {Below} from '../below.ts';
import {LentPlaces} from '../lent-places.ts';
import {Audit} from './audit.ts';
import {childHandlers, writesOwnFile} from './child-handlers.ts';
import {parentHandlers} from './handlers.ts';
import {delegationOf, HerdTable} from './herd-table.ts';
import {Kin} from './kin.ts';
import {mirror} from './mirror.ts';
import {Outcomes} from './outcomes.ts';
import {Questions} from './questions.ts';
import {Shepherd} from './shepherd.ts';

/** A prompt that the operator typed or sent. Every other one comes in an envelope of Caco's. */
const FROM_OPERATOR = /^(?![^]*\[caco-)|\[caco-message \w+ from the operator\]/;

/** Children that work side by side, each in its own checkout, under a written contract. */
export function herdPart(below: Below): Omit<Feature, 'snapshot'> {
  const {stateFolder, store, agents, directory, monitor, reports, feed, announce} = below;
  const herd = new HerdTable(store);
  const audit = new Audit({...below, herd});
  const outcomes = new Outcomes({...below, herd, audit});
  const questions = new Questions({...below, herd});
  const shepherd = new Shepherd({...below, herd, outcomes, questions});
  const needs = {
    ...below,
    herd,
    audit,
    outcomes,
    questions,
    shepherd,
    kin: new Kin(below),
    places: new LentPlaces(below),
  };
  const watched = (id: string | null) => herd.watched().find((child) => child.id === id);

  directory.additions.push((agent) =>
    agent.child_policy === 'herd' ? {delegation: delegationOf(herd.get(agent.id), agent)} : {},
  );
  herd.on('changed', announce).on('changed', monitor.noteChange);
  herd.on('changed', (id) => mirror({...below, herd}, id));
  feed.on('appended', ({kind, agent_id: id}) => {
    if (id && /^agent\.(running|waiting|paused|retrying)$/.test(kind) && watched(id)) mirror({...below, herd}, id);
  });

  monitor.on('surveyed', shepherd.visitAll);
  // Whoever made the change may be halfway through an order.
  agents.on('changed', (id) => watched(id) && setImmediate(() => shepherd.visit(id)));
  reports.granters.push((agent, request) => writesOwnFile(stateFolder, agent, request));
  reports.on('prompt', (id, text) => {
    const isAnswer = watched(id)?.outcome === 'blocked' && FROM_OPERATOR.test(text);
    if (isAnswer) questions.unblock(agents.get(id), 'the operator, in its pane');
  });

  return {handlers: {...parentHandlers(needs), ...childHandlers(needs)}};
}
