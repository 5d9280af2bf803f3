import { describeRestarts } from './restarts.ts';

describeRestarts('kafka', { times: 1, eventsPerSecond: 100 });
