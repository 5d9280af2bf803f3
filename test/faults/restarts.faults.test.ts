import { describeRestarts } from './restarts.ts';

describeRestarts('embedded', { times: 3, eventsPerSecond: 500 });
describeRestarts('kafka', { times: 2, eventsPerSecond: 500 });
