import { timestamp } from 'drizzle-orm/pg-core';

export const time = () => timestamp({ withTimezone: true });
export const timeNow = () => time().notNull().defaultNow();
