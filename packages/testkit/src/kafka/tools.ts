import { kafkaClassPath, run } from './jars.ts';

/** The classes behind the scripts in Kafka's `bin/`. */
const TOOLS = {
  acls: 'org.apache.kafka.tools.AclCommand',
  'console-producer': 'org.apache.kafka.tools.ConsoleProducer',
  'consumer-groups': 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand',
  'leader-election': 'org.apache.kafka.tools.LeaderElectionCommand',
  'reassign-partitions': 'org.apache.kafka.tools.reassign.ReassignPartitionsCommand',
  topics: 'org.apache.kafka.tools.TopicCommand',
};

/** A short-lived JVM starts sooner without its second compiler. */
export const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xshare:auto', '-XX:-UsePerfData'];
export const QUIET_JVM = ['-Dorg.slf4j.simpleLogger.defaultLogLevel=warn'];

/** Runs a class, or a `.java` file, with Kafka's jars, and gives what it printed. */
export async function runJava(main: string, args: string[], input: string | Buffer = '') {
  const running = run('java', [...QUICK_JVM, ...QUIET_JVM, '-cp', await kafkaClassPath(), main, ...args]);
  running.child.stdin.on('error', () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (cause) {
    throw new Error(`${main} failed: ${cause.stdout}${cause.stderr}`, { cause });
  }
}

/** Runs one of Apache's tools: `kafkaTool(brokers, 'console-producer', ['--topic', topic], 'one\ntwo\n')`. */
export const kafkaTool = (
  brokers: string | string[],
  tool: keyof typeof TOOLS,
  args: string[],
  input?: string | Buffer,
) => runJava(TOOLS[tool], ['--bootstrap-server', String(brokers), ...args], input);
