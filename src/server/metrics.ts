import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';

export class Metrics {
  readonly registry = new Registry();

  readonly requests = new Histogram({
    name: 'tracegate_http_request_seconds',
    help: 'Time to answer a request, by door and status',
    labelNames: ['door', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2, 10, 60],
    registers: [this.registry],
  });

  readonly toolCalls = new Counter({
    name: 'tracegate_tool_calls_total',
    help: 'Tool calls, by tool and outcome (ok, or the error code)',
    labelNames: ['tool', 'outcome'],
    registers: [this.registry],
  });

  /** Process figures cost a little all the time, so they are collected only where someone can read them. */
  includeProcess(): void {
    collectDefaultMetrics({ register: this.registry });
  }
}
