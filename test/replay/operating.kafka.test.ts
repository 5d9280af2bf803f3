import { describeOperating } from './operating.ts';

describeOperating('kafka');
