import { expect, onTestFinished, test } from 'vitest';
import { startNginx } from '../support/nginx.ts';
import { freePort } from '../support/processes.ts';
import { until } from './support.ts';

test('while Tracegate is down, the shipped nginx site logs no one-time link', async () => {
  const nginx = await startNginx(await freePort());
  onTestFinished(() => void nginx.stop());
  const link = `${nginx.url}/invitation/unused-secret`;
  await until(async () => expect((await nginx.fetch(link)).status).toBe(502));
  expect((await nginx.fetch(`${nginx.url}/favicon.ico`, { headers: { referer: link } })).status).toBe(502);
  expect(nginx.logged()).not.toContain('unused-secret');
});
