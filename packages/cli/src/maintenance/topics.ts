import { aclArguments, kafkaPlan, topicArguments } from '@hookline/log/kafka/plan';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { topicSpecs } from '../serve/open-log.ts';
import { readSources } from '../serve/sources.ts';
import { checkSettings } from '../settings/check.ts';
import { shellWord } from '../terminal/inert.ts';
import { answer, print } from '../terminal/print.ts';
import { printTable } from '../terminal/table.ts';

export async function plan(options: CommonOptions & { principal?: string }): Promise<void> {
  // A plan is made before there is a cluster to name.
  const settings = checkSettings({ kafkaBrokers: { text: 'localhost:9092', from: 'the plan' }, ...options.settings });
  const { topicPrefix: prefix, replicationFactor, kafkaBrokers = [] } = settings;
  const sourceTopics = (await readSources(settings)).map(({ topic }) => topic);
  const planned = kafkaPlan({ specs: topicSpecs(settings), prefix, sourceTopics, replicationFactor });
  const principal = options.principal ?? `User:${settings.kafkaSaslUsername ?? 'hookline'}`;
  const command = (tool: string, words: string[]) =>
    `${tool} --bootstrap-server "$BROKERS" "$@" ${words.map(shellWord).join(' ')}`;
  answer(options, { principal, ...planned }, () =>
    print(
      '#!/bin/sh',
      "# The topics and rights that Hookline needs. Arguments, such as --command-config FILE, go to Kafka's tools.",
      'set -e',
      `BROKERS=${shellWord(kafkaBrokers.join(','))}`,
      '',
      '# Topics',
      ...planned.topics.map((topic) => command('kafka-topics.sh', topicArguments(topic))),
      '',
      '# ACLs',
      ...planned.acls.map((acl) => command('kafka-acls.sh', aclArguments(acl, principal))),
    ),
  );
}

export async function create(options: CommonOptions): Promise<void> {
  const settings = { ...checkSettings(options.settings), createTopics: true };
  if (!settings.kafkaBrokers) throw new Failure('Set HOOKLINE_KAFKA_BROKERS. The embedded log makes its own topics.');
  const { withLog } = await import('./with-log.ts');
  const data = await withLog(settings, async (log) => {
    const [specs, before] = [topicSpecs(settings), await log.listTopics()];
    await log.ensureTopics(specs);
    return specs.map(({ name }) => ({
      topic: name,
      partitions: log.partitionCount(name),
      created: !before.includes(name),
    }));
  });
  answer(options, { data }, () =>
    printTable(
      {
        TOPIC: ({ topic }) => topic,
        PARTITIONS: ({ partitions }) => partitions,
        RESULT: ({ created }) => (created ? 'created' : 'exists, and is fit'),
      },
      data,
    ),
  );
}
