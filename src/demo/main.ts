import {act} from './actor.ts';
import {runDemo} from './stage.ts';

export const entry = {runDemo, act};
