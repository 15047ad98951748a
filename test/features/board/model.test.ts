import fc from 'fast-check';
import {isRefusal} from '../../../daemon-client/errors.ts';
import {AgentTable} from '../../../src/features/agents/agent-table.ts';
import {BeadTable} from '../../../src/features/board/beads/bead-table.ts';
import {Claims} from '../../../src/features/board/beads/claims.ts';
import {Dependencies} from '../../../src/features/board/beads/dependencies.ts';
import {Editor} from '../../../src/features/board/beads/editor.ts';
import {Moves} from '../../../src/features/board/beads/moves.ts';
import {Notes} from '../../../src/features/board/beads/notes.ts';
import {Desk} from '../../../src/features/board/stand/desk.ts';
import {Leases} from '../../../src/features/board/stand/leases.ts';
import {boardRules} from '../../../src/platform/config/board-rules.ts';
import {Feed} from '../../../src/platform/store/feed.ts';
import {Store} from '../../../src/platform/store/store.ts';

const PROJECT = 'lighthouse';
const AGENTS = ['ada', 'bob'];
/** `operator` is in charge, and `guest` is the operator with `--as`. */
const PEOPLE = [...AGENTS, 'guest', 'operator'];
const IDS = ['b0', 'b1', 'b2', 'b3'];
const RULES = boardRules([{board: {queues: {qa: {}}}, roles: {}, turns: {}, stand: {profiles: {}}}]);

/** The real classes on a real store. No bead has a checkout. */
function openBoard() {
  const store = new Store(':memory:');
  const feed = new Feed(store, () => 'atlas');
  const [agents, beads, leases] = [new AgentTable(store, feed), new BeadTable(store, feed), new Leases(store)];
  const rulebook = {of: () => RULES};
  const noWork = () => Promise.resolve(undefined);
  const claims = new Claims({agents, beads, rulebook});
  const needs = {beads, claims, rulebook, workplaces: {of: noWork, in: noWork}};
  const blanks = (columns) => Object.fromEntries(columns.split(' ').map((column) => [column, '']));

  store.insert('checkouts', blanks('id type folder canonical remote branch target'));
  for (const id of AGENTS) {
    const rest = blanks('node type profile goal launch_settings placement_reason checkout_id warnings');
    agents.create({...rest, id, name: id, project: PROJECT});
  }
  const created = {kind: 'created', text: '', by: {name: 'operator'}} as const;
  for (const id of IDS) beads.add({id, project: PROJECT, title: id, queue: 'open', status: 'open'}, created);

  return {
    ...{store, beads, leases, claims, moves: new Moves(needs)},
    editor: new Editor({beads, claims, dependencies: new Dependencies(store, beads)}),
    desk: new Desk({beads, claims, leases, notes: new Notes(needs)}),
    key: (id) => IDS.indexOf(id) + 1,
    actor: (name, fence = undefined) => ({
      ...{name, fence, isInCharge: name === 'operator'},
      agent: AGENTS.includes(name) ? agents.get(name) : undefined,
    }),
  };
}

/** What the board should be, in the plainest terms. */
class Model {
  beads = Object.fromEntries(IDS.map((id) => [id, {queue: 'open', holder: null, fence: 0, needs: [], passes: 0}]));
  /** The first has the stand, unless that is down. */
  line = [];
  isDown = false;

  blockers(id) {
    return this.beads[id].needs.filter((other) => this.beads[other].queue !== 'closed').length;
  }

  reaches(from, to) {
    return from === to || this.beads[from].needs.some((next) => this.reaches(next, to));
  }

  mayAct({id, who, fence}) {
    const {holder, fence: present} = this.beads[id];
    if (fence !== undefined && (fence !== present || holder === null)) return false;
    return who === 'operator' || who === holder;
  }

  change(id, change) {
    if (Object.entries(change).some(([key, value]) => this.beads[id][key] !== value)) this.dropLease(id);
    Object.assign(this.beads[id], change);
  }

  leaseOf(id) {
    return this.line.find((lease) => lease.id === id);
  }

  dropLease(id) {
    this.line = this.line.filter((lease) => lease.id !== id);
  }
}

/** Each step has `model`, which returns false if it should be refused, and `real`. */
const STEPS = {
  claim: {
    model(model, {id, who, force}) {
      const {queue, holder, fence} = model.beads[id];
      if (holder === who) return true;
      if (queue === 'closed' || (!force && (holder !== null || model.blockers(id) > 0))) return false;
      model.change(id, {holder: who, fence: fence + 1, queue: queue === 'open' ? 'in_progress' : queue});
      return true;
    },
    real: ({claims, key, actor}, {id, who, force}) => claims.claim(key(id), actor(who), {force}),
  },
  release: {
    model(model, order) {
      if (!model.mayAct(order)) return false;
      const {queue} = model.beads[order.id];
      model.change(order.id, {holder: null, queue: queue === 'in_progress' ? 'open' : queue});
      return true;
    },
    real: ({claims, key, actor}, {id, who, fence}) => claims.release(key(id), actor(who, fence)),
  },
  move: {
    model(model, order) {
      const {id, queue} = order;
      if (!model.mayAct(order)) return false;
      if (queue !== model.beads[id].queue) model.change(id, {queue, ...(queue !== 'in_progress' && {holder: null})});
      return true;
    },
    real: ({moves, key, actor}, {id, who, fence, queue}) => moves.move(key(id), actor(who, fence), {queue}),
  },
  close: {
    model: (model, order) =>
      (order.who === 'operator' && model.beads[order.id].queue === 'closed') ||
      STEPS.move.model(model, {...order, queue: 'closed'}),
    real: ({moves, key, actor}, {id, who, fence}) => moves.close(key(id), actor(who, fence), undefined),
  },
  depend: {
    model(model, {id, other, force: removes}) {
      if (!removes && model.reaches(other, id)) return false;
      model.beads[id].needs = [...model.beads[id].needs.filter((one) => one !== other), ...(removes ? [] : [other])];
      return true;
    },
    real: ({editor, key, actor}, {id, other, force: removes}) =>
      editor.update(key(id), actor('operator'), {
        ...{label: [], remove_label: [], depends_on: removes ? [] : [other], remove_dependency: removes ? [other] : []},
      }),
  },
  lease: {
    model(model, order) {
      const {id, who} = order;
      if (!model.mayAct(order) || model.beads[id].queue === 'closed') return false;
      if (!model.leaseOf(id)) model.line.push({id, who, isReady: false});
      return model.leaseOf(id).who === who;
    },
    real: ({desk, key, actor}, {id, who, fence}) =>
      desk.lease(key(id), actor(who, fence), {profile: 'default', checkout: '/work', commit_id: 'c0ffee'}),
  },
  deployed: {
    model(model) {
      if (model.line[0] && !model.isDown) model.line[0].isReady = true;
      return true;
    },
    real: ({leases}) => leases.active(PROJECT) && leases.makeReady(leases.active(PROJECT).id, 60),
  },
  giveBack: {
    model(model, order) {
      const {id, who, passes} = order;
      const lease = model.leaseOf(id);
      if (!lease || !model.mayAct(order)) return false;
      if (passes ? lease.who !== who || !lease.isReady : lease.who !== who && who !== 'operator') return false;
      model.beads[id].passes += Number(passes);
      model.dropLease(id);
      return true;
    },
    real: ({desk, beads, key, actor}, {id, who, fence, passes}) =>
      desk.release(PROJECT, beads.get(key(id)), actor(who, fence), {result: passes ? 'pass' : undefined}),
  },
  timePasses: {
    model(model) {
      if (model.line[0]?.isReady) model.line.shift();
      return true;
    },
    real: ({leases}) => leases.lapse(Date.now() + 61_000),
  },
  outage: {
    model(model, {force: isDown}) {
      model.isDown = isDown;
      if (isDown && model.line[0]) model.line[0].isReady = false;
      return true;
    },
    real: ({leases}, {force: isDown}) => (isDown ? leases.takeDown(PROJECT, 'repairs') : leases.bringUp(PROJECT)),
  },
};

function expectAlike(model, {store, beads, leases}) {
  const statusOf = ({queue, holder}) =>
    queue === 'closed' ? 'closed' : holder !== null || queue === 'in_progress' ? 'in_progress' : 'open';
  const rows = beads.where('1 ORDER BY key').map((row) => {
    const passes = beads.historyOf(row.key).filter((event) => event.on_stand && event.commit_id === 'c0ffee').length;
    return [row.id, row.queue, row.status, row.assignee, row.holder_id, row.fence, row.blockers, passes].join(' ');
  });
  const wanted = Object.entries(model.beads).map(([id, bead]) => {
    const holderId = AGENTS.includes(bead.holder) ? bead.holder : null;
    return [id, bead.queue, statusOf(bead), bead.holder, holderId, bead.fence, model.blockers(id), bead.passes].join(
      ' ',
    );
  });
  const line = leases.open(PROJECT).map(({bead, holder, status}) => `${beads.get(bead).id} ${holder} ${status}`);
  const wantedLine = model.line.map(({id, who, isReady}, place) => {
    return `${id} ${who} ${place > 0 || model.isDown ? 'queued' : isReady ? 'ready' : 'preparing'}`;
  });
  const listed = (sql) => store.all(`${sql} ORDER BY 1, 2, 3`).map((row) => Object.values(row).join(' '));
  const counted = listed('SELECT queue, status, blocked, count FROM bead_counts WHERE count != 0');
  const counts = listed('SELECT queue, status, blockers > 0, count(*) FROM beads GROUP BY 1, 2, 3');
  expect([...rows, ...line, ...counted].join('\n')).toBe([...wanted, ...wantedLine, ...counts].join('\n'));
}

const rarely = fc.constantFrom(false, false, true);
const orders = fc.record({
  step: fc.constantFrom(...Object.keys(STEPS), 'claim', 'claim', 'lease', 'lease', 'lease', 'deployed', 'giveBack'),
  id: fc.constantFrom(...IDS),
  other: fc.constantFrom(...IDS),
  /** Left to chance, nearly every order would be refused. */
  who: fc.constantFrom(...PEOPLE, 'holder', 'holder', 'holder'),
  fenceLag: fc.constantFrom(undefined, undefined, undefined, 0, 1),
  queue: fc.constantFrom('open', 'in_progress', 'qa', 'closed'),
  force: rarely,
  passes: fc.boolean(),
});

test('claims, moves, dependencies and leases agree with a simple model, in any order', async () => {
  const seen = new Set();
  const commandOf = (drawn) => ({
    check: () => true,
    toString: () => JSON.stringify(drawn),
    async run(model, board) {
      const bead = model.beads[drawn.id];
      const who = drawn.who === 'holder' ? (bead.holder ?? 'ada') : drawn.who;
      const order = {...drawn, who, fence: drawn.fenceLag === undefined ? undefined : bead.fence - drawn.fenceLag};
      const isAllowed = STEPS[drawn.step].model(model, order);
      const wentAhead = await (async () => STEPS[drawn.step].real(board, order))().then(
        () => true,
        (error) => (isRefusal(error) ? false : Promise.reject(error)),
      );
      // As the daemon does after each change to a bead.
      board.leases.lapse();
      expect(wentAhead).toBe(isAllowed);
      expectAlike(model, board);

      seen.add(`${drawn.step} ${isAllowed}`).add(`line of ${model.line.length}`);
      if (bead.passes > 0) seen.add('a pass');
    },
  });

  const sequences = fc.commands([orders.map(commandOf)], {maxCommands: 120, size: 'max'});
  const property = fc.asyncProperty(sequences, async (commands) => {
    const real = openBoard();
    await fc.asyncModelRun(() => ({model: new Model(), real}), commands).finally(() => real.store.close());
  });
  await fc.assert(property, {seed: 1, numRuns: 40});

  const refusable = ['claim', 'release', 'move', 'close', 'depend', 'lease', 'giveBack'];
  const cases = [...refusable.flatMap((step) => [`${step} true`, `${step} false`]), 'line of 3', 'a pass'];
  expect([...seen]).toEqual(expect.arrayContaining(cases));
});
