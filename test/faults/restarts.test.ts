import { describeRestarts } from './restarts.ts';

describeRestarts('embedded', { times: 1, eventsPerSecond: 100 });
