import { openTestLog } from '@hookline/testkit/kafka/test-log';
import { describeLogContract } from '@hookline/testkit/log-contract';

describeLogContract('Kafka', () => openTestLog());
