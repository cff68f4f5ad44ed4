const words = (text: string) => text.trim().split(/\s+/);

/** Each entry is one unit: the spelling that it is compared by, then any others. Letter case is ignored. */
const SPELLINGS = words(`
  %,percent,pct  s,sec,secs,second,seconds  ms,msec,millisecond,milliseconds  us,µs,microsecond,microseconds  ns
  min,mins,minute,minutes  h,hr,hrs,hour,hours  day,days  week,weeks,wk  month,months  year,years,yr,yrs
  l,liter,liters,litre,litres  dl  ml,milliliter,milliliters,millilitre,millilitres,cc  ul,µl,microliter,microlitre
  kg,kilogram,kilograms  g,gram,grams  mg  ug,µg,mcg  ng  lb,lbs  mol  mmol  meq  iu
  m,meter,meters,metre,metres  cm  mm,millimeter,millimeters,millimetre,millimetres  um,µm,micron,microns  nm  km
  m2,m²  cm2,cm²  mm2,mm²  m3,m³  cm3,cm³  s2,s²  ft,feet,foot  inch,inches
  pa  hpa  kpa  mpa  bar  mbar  psi  mmhg  cmh2o,cmh20  n,newton,newtons  kn  n·m
  v,volt,volts,vac,vdc  mv  uv,µv  kv  a,amp,amps,ampere,amperes  ma  ua,µa  mah  ah  w,watt,watts  mw  kw  wh  va  j  mj
  ohm,ohms,ω  kω  mω  pf  nf  uf,µf  hz,hertz  khz  mhz  ghz  db  dba,db(a)  dbm
  °c,ºc,degc,c  °f,ºf,degf,f  °,degree,degrees,deg  lux,lx  cd  lm  nit,nits  gy  mgy  kgy  sv  msv  µsv  bq  mbq
  bpm  l/min,lpm,slpm  rpm  ppm  fps  px,pixel,pixels  bit,bits  byte,bytes  kb  mb  gb  tb  kbps  mbps`);

const canonical = new Map(
  SPELLINGS.flatMap((entry) => entry.split(',').map((spelling, _at, all) => [spelling, all[0] as string])),
);

/** Things counted, where the count is a design value or a sample size rather than a step in a list. */
const COUNTED = words(`
  unit device sample specimen participant user subject patient nurse cycle event entry entries record time trial
  repetition attempt character breath drop`);

const anyOf = (options: Iterable<string>) =>
  [...options]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[()]/g, '\\$&').replace(/^(cm|mm|db|°|º)(?=h2|hg|\\|[cf]$)/, '$1 ?'))
    .join('|');

const SIMPLE_UNIT = `(?:${anyOf(canonical.keys())})(?![\\p{L}\\p{N}])`;

/** Patterns, for a regular expression that ignores case. */
export const UNIT = `${SIMPLE_UNIT}(?:(?: ?/ ?| per )${SIMPLE_UNIT}){0,2}`;
export const COUNT = `(?:[a-z-]{3,20} ){0,2}?(?:${anyOf(COUNTED)})(?:s|es)?\\b`;

export const unitKey = (unit: string): string =>
  unit
    // Only here does letter case change the meaning: milli against mega.
    .replace(/^M(?=[ΩΩWJ]$)/, 'mega')
    .toLowerCase()
    .replaceAll('\u03bc', 'µ')
    .split(/\/| per /)
    .map((part) => canonical.get(part.replaceAll(' ', '')) ?? part)
    .join('/');
