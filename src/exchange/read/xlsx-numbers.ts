// Numbers as their formats show them: an id may be 3.10 or REQ-007 only by its format.
import { format, getFormatDateInfo, getFormatInfo, isDateFormat } from 'numfmt';

export interface NumberFormat {
  show(stored: string): string;
  /** Whether it shows fewer decimals than are stored. */
  rounds(stored: string): boolean;
}

const SIGNIFICANT_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;

/** As Excel shows it, so 0.1 + 0.2 is 0.3. */
const significant = (value: number) => Number(value.toPrecision(SIGNIFICANT_DIGITS));

export const GENERAL: NumberFormat = {
  show: (stored) => (/^-?\d+$/.test(stored) ? stored : String(significant(Number(stored)))),
  rounds: () => false,
};

/** A format that cannot show the number must not turn it into ######. */
const formatted = (code: string, value: number, stored: string) =>
  format(code, value, { throws: false, nbsp: false, invalid: stored, overflow: stored });

/** An ISO 8601 date to the second, without its time if that is midnight. */
export const plainDate = (iso: string): string => iso.replace(/(T00:00:00)?(\.\d+)?Z?$/, '').replace('T', ' ');

/** A date is better kept as an ISO date than as one locale shows it. */
function dateFormat(from1904: boolean): NumberFormat {
  const offset = from1904 ? DAYS_FROM_1900_TO_1904 : 0;
  return {
    show: (stored) => plainDate(formatted('yyyy-mm-dd"T"hh:mm:ss', Number(stored) + offset, stored)),
    rounds: () => false,
  };
}

export function numberFormatOf(code: string, from1904: boolean): NumberFormat {
  if (/^(General|@|)$/i.test(code)) return GENERAL;
  if (isDateFormat(code) && getFormatDateInfo(code).type !== 'time') return dateFormat(from1904);
  const { type, scale, maxDecimals } = getFormatInfo(code);
  const hasFixedDecimals = ['number', 'grouped', 'percent', 'currency'].includes(type);
  return {
    show: (stored) => formatted(code, Number(stored), stored),
    rounds: (stored) => hasFixedDecimals && !Number.isInteger(significant(Number(stored) * scale * 10 ** maxDecimals)),
  };
}
