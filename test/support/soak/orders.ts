import {join} from 'node:path';

/** If any shell ever takes this for a command, the file is there to show it. */
const HOSTILE = '$(touch "$NOTES/obeyed") `touch "$NOTES/obeyed"`; touch "$NOTES/obeyed"';
const LISTENER = `echo $$ >>"$NOTES/pids-$CACO_AGENT_ID"
  while IFS= read -r line; do printf '%s\\n' "$line" >>"$NOTES/heard-$CACO_AGENT_ID"; done`;

/** An order that leaves its agent in this state, if it is acknowledged. */
const leadingTo = (operation, state) => async (world, agent) => {
  agent.pid = undefined;
  if (await world.order(operation, {agent: agent.id})) agent.state = state;
};

export const orders = {
  async spawn(world, _, node = world.fleet.node) {
    const {fleet, notes} = world;
    const order = {name: world.nextName('agent'), command: LISTENER, goal: HOSTILE, env: {NOTES: notes}, node};
    const record = await world.order('agent.new', {...order, cwd: fleet.repository, environment: fleet.environment});
    if (record)
      world.agents.push({id: record.id, name: order.name, checkout: record.checkout, state: 'running', files: []});
    return record && world.agents.at(-1);
  },

  edit(world, agent) {
    const name = `${world.nextName('work')}.txt`;
    world.fleet.write(join(agent.checkout, name), name);
    agent.files.push(name);
  },

  stop: leadingTo('agent.stop', 'stopped'),
  pause: leadingTo('agent.pause', 'paused'),
  resume: leadingTo('agent.resume', 'running'),
  discard: leadingTo('agent.discard', 'discarded'),
  restore: leadingTo('agent.restore', 'stopped'),

  async message(world, agent) {
    const word = `${world.nextName('word')}.`;
    const receipt = await world.order('msg.send', {agent: agent.id, body: `${word} ${HOSTILE}`});
    if (receipt) world.messages.push({id: receipt.id, agent, word, receipt});
  },

  async landing(world, agent) {
    orders.edit(world, agent);
    world.fleet.commit({}, agent.checkout);
    const files = [...agent.files];
    const landing = await world.order('agent.reintegrate', {agent: agent.id});
    if (landing) world.landings.push({id: landing.id, agent, files});
  },

  /** Two claim one new bead at once. */
  async claim(world) {
    const bead = await world.order('bd.create', {title: world.nextName('bead'), project: 'lighthouse'});
    const claims = await Promise.all(['one', 'other'].map((as) => world.order('bd.claim', {bead: bead.id, as})));
    const loss = world.refusals.findLastIndex(({code}) => code === 'bead_claimed');
    if (loss !== -1) world.refusals.splice(loss, 1);
    world.beads.push({id: bead.id, title: bead.title, winners: claims.flatMap((claim) => claim?.assignee ?? [])});
  },
};

/** The orders that make sense for an agent in each state. */
export const ORDERS_FOR = {
  running: ['message', 'message', 'landing', 'landing', 'edit', 'pause', 'stop', 'discard'],
  paused: ['resume', 'stop'],
  stopped: ['resume', 'resume', 'landing', 'discard'],
  discarded: ['restore'],
};
