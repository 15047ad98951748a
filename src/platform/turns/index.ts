export {turnFailure} from './failure.ts';
export {planTurn} from './plan.ts';
export {probeTool, type Probe} from './probe.ts';
export {protocolFor} from './protocol-choice.ts';
export {drivenTools, type DrivenTool} from './tools.ts';
export {turnProgressAt, type TurnFailure} from './turn-files.ts';
