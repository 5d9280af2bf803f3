import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 180_000;
const STARTED = 'Kafka Server started';

/** One broker's JVM, which can be ended and started again on the same data. */
export class BrokerProcess {
  #child: ChildProcess | undefined;
  #endWithParent = () => void this.#child?.kill('SIGKILL');

  constructor(
    readonly id: number,
    readonly address: string,
    private readonly javaArguments: string[],
    readonly logFile: string,
  ) {}

  get running() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  get pid() {
    return this.#child?.pid;
  }

  /** Resolves once it serves. In a cluster of three that takes two running brokers, so start them together. */
  async start() {
    if (this.running) return;
    const output = openSync(this.logFile, 'w');
    const announce = '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info';
    this.#child = spawn('java', [announce, ...this.javaArguments], { stdio: ['ignore', output, output] });
    closeSync(output);
    process.once('exit', this.#endWithParent);
    const deadline = Date.now() + START_MS;
    for (let said = ''; !said.includes(STARTED); said = readFileSync(this.logFile, 'utf8')) {
      if (!this.running || Date.now() > deadline) {
        throw new Error(`broker ${this.id} did not start:\n${readFileSync(this.logFile, 'utf8').slice(-4000)}`);
      }
      await sleep(100);
    }
  }

  /** `SIGTERM` hands its partitions over first; `SIGKILL` is a crash. */
  async kill(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL') {
    process.off('exit', this.#endWithParent);
    if (!this.running) return;
    const exited = once(this.#child, 'exit');
    this.#child.kill(signal);
    await exited;
  }

  async restart(signal?: 'SIGKILL' | 'SIGTERM') {
    await this.kill(signal);
    await this.start();
  }

  /** Its sockets stay open and nothing answers, as when a machine drops off the network. */
  freeze() {
    this.#child.kill('SIGSTOP');
  }

  thaw() {
    this.#child.kill('SIGCONT');
  }
}
