// The SDKs turn whatever a tool throws into an error result, mostly without the exception's class. So an accident is
// told from a tool's own "not found" by the wording that only a language's runtime uses.

import { MARK } from '../../core/schema/inputs/plain-value.ts';

const MAX_LENGTH = 4000;

/** What SDKs and catch-all handlers put before an exception's message. */
const WRAPPING =
  /^(?:MCP error -?\d+: |Error (?:executing|calling) tool '?[\w./-]+'?: |(?:Internal|Unexpected|Unknown|Server) (?:server )?error: |An? (?:unexpected )?error occurred: |Error: |Exception: )+/i;

const alternatives = (source: string, flags = ''): RegExp =>
  new RegExp(
    source
      .trim()
      .split(/\s*\n\s*/)
      .join('|'),
    flags,
  );

/** No programmer lets these happen on purpose, wherever they stand in a message. */
const ACCIDENT = alternatives(String.raw`
  \b(?:Type|Reference|Range|URI|Key|Index|Attribute|Name|UnboundLocal|ZeroDivision|Overflow|Recursion|Assertion|Memory|NotImplemented|Import|ModuleNotFound|Unicode(?:En|De)code)Error\b(?: \[\w+\])?[:(]
  \b(?:NullPointer|NullReference|ClassCast|InvalidCast|Arithmetic|DivideByZero|ConcurrentModification|NoSuchElement|KeyNotFound|IndexOutOfRange|\w*IndexOutOfBounds)Exception\b
  Cannot (?:read|set) propert(?:y|ies) .{0,80}(?:undefined|null)|Cannot destructure property|Cannot convert (?:undefined or null|a BigInt|object to primitive)|Cannot use 'in' operator|Cannot access '\w+' before init|Cannot assign to read only|Cannot (?:add|create) property
  [\w\])] is not (?:a function|a constructor|(?:async )?iterable)\b|Assignment to constant variable|Reduce of empty array
  Maximum call stack size exceeded|Invalid (?:typed )?(?:array|string) length|Invalid count value|Invalid time value|Invalid code point|Converting circular structure|Do not know how to serialize a BigInt|Cannot mix BigInt|cannot be converted to a BigInt|\(\) (?:digits |radix )?argument must be between
  argument must be of type \w+.{0,80}Received|The value of "\w+" is out of range|(?:maximum|minimum)FractionDigits value is out of range
  '\w+' object (?:has no attribute|is not (?:subscriptable|iterable|callable)|does not support|cannot be interpreted)|object of type '\w+' has no len|argument of type '\w+' is not|bad operand type for|unsupported operand type|not supported between instances of|unhashable type|can only (?:concatenate|join)|can't multiply sequence|indices must be integers|sequence item \d+: expected|unsupported format string passed
  (?:list|tuple|string|range object) (?:assignment )?index out of range|pop from (?:an )?empty|(?:arg is an|iterable argument is) empty|values to unpack|cannot unpack non-iterable|list\.remove\(x\)|changed size during iteration|range\(\) arg 3 must not be zero|slice step cannot be zero
  cannot access local variable|referenced before assignment|name '\w+' is not defined|maximum recursion depth|\(\) (?:missing \d+ required|got an unexpected keyword|takes \d+ positional)|argument(?: \d+)? must be (?:str|a string|int).{0,60}, not |expected string or bytes-like
  is not JSON serializable|codec can't (?:en|de)code|offset-naive and offset-aware|math (?:domain|range) error|too large to convert to|cannot convert float (?:NaN|infinity)|date value out of range|Numerical result out of range|<class 'decimal\.\w+'>|Object of type \w+ is not
  runtime error: |nil pointer dereference|called \x60\w+::unwrap\(\)\x60|panicked at |undefined method [\x60']|Object reference not set
`);

/** A tool may pass these on with words of its own, as in "Bad pattern: …". Alone, they were not caught. */
const UNCAUGHT = new RegExp(
  `^(?:${
    alternatives(String.raw`
  (?:\w+\.)*[A-Z]\w*(?:Error|Exception)(?<=(?:Syntax|Value|Runtime|OS|IO|Lookup|JSONDecode|Statistics|Integrity|Operational|FileNotFound|IsADirectory|Permission)Error|Exception)[:(]
  [\w$]+ is not defined$|URI malformed|Invalid character$|Invalid URL$|Invalid regular expression: /|Unexpected (?:token|end of JSON|non-whitespace)|(?:Expected|Unterminated|Bad|No number|Exponent) .{0,60} in JSON at position|Invalid time zone specified|Invalid currency code ?:|Incorrect locale information
  '[^'\n]*'$|-?\d+$|None$|(?:float|integer|float floor) (?:division|modulo)(?: or modulo)? by zero$|float modulo$|.{1,80} is not in list$|substring not found$|empty separator$
  invalid literal for int\(\)|could not convert string to float|Invalid isoformat string|time data '.* does not match format|unconverted data remains|day is out of range for month|(?:month|hour|minute) must be in \d+\.\.|year -?\d+ is out of range|'.*' is not a valid [A-Z]\w+$
  Expecting (?:value|property name|',' delimiter)|Extra data: line|(?:missing \), )?unterminated (?:subpattern|character set)|(?:nothing to repeat|multiple repeat|unbalanced parenthesis|bad escape.{0,20}|bad character range.{0,9}) at position|Single '[{}]' encountered|unsupported format character|not enough arguments for format|not all arguments converted
  \w+ requires at least (?:one|two) data points?|no median for empty data|Sample larger than population|Cannot choose from an empty|empty range (?:for|in) randrange|No time zone found with key|Incorrect padding|\[Errno (?!2\]|13\]|17\])\d+\]
  (?:UNIQUE|NOT NULL|FOREIGN KEY) constraint failed|near ".*": syntax error|unrecognized token: |SQLITE_[A-Z]+:
`).source
  })`,
);

const STACK_TRACE = alternatives(
  String.raw`
  Traceback \(most recent call last\)
  ^\s*File "[^"\n]+", line \d+, in \S
  ^\s+at (?:[^\n]{0,200}\()?(?:file://|node:|/|[A-Za-z]:\\)[^\n]{1,300}:\d+:\d+\)?$
  ^\s+at [\w$.<>/]+\(\w+\.(?:java|kt|scala):\d+\)
  ^\s+at [^\n]{1,300} in [^\n]{1,300}:line \d+
  ^goroutine \d+ \[running\]
  ^\s+from \S+\.rb:\d+:in
`,
  'm',
);

const FAILURE_WORDS =
  /^\W{0,4}(?:error|failed|failure|exception|traceback|unexpected|internal|something went wrong|an error|could not|couldn't|unable to|[\w ]{1,40} (?:failed|error)\b|\w*(?:Error|Exception)\b)/i;

export function withoutWrapping(message: string): string {
  return message.slice(0, MAX_LENGTH).trim().replace(WRAPPING, '');
}

/**
 * The line in which a runtime speaks, if there is one. A tool that `judgesInput`, such as a validator, answers with
 * a parser's complaint on purpose.
 */
export function exceptionIn(message: string, judgesInput: boolean): string | undefined {
  const text = withoutWrapping(message);
  const isWrapped = text.length < message.trim().length;
  // Python gives a missing key as nothing but its repr, which is no accident in a text that nobody wrapped.
  const isUncaught = UNCAUGHT.test(text) && (isWrapped || /^[A-Za-z[]/.test(text));
  // Only Python has this wording, and in any other language a person chose it.
  const isZeroDivision = text === 'division by zero' && /^Error (?:executing|calling) tool/.test(message);
  if ((isUncaught && !judgesInput) || isZeroDivision) return text.split('\n')[0];
  return text.split('\n').find((line) => ACCIDENT.test(line) && !(judgesInput && line.includes(MARK)));
}

export function hasStackTrace(message: string): boolean {
  return STACK_TRACE.test(message.slice(0, MAX_LENGTH));
}

/** Whether a text that is not marked as an error begins as the report of one. */
export function reportsFailure(text: string): boolean {
  return FAILURE_WORDS.test(text.slice(0, 100));
}

/** Whether a text that is not marked as an error is nothing but a runtime's complaint. */
export function isBareAccident(text: string): boolean {
  return text.length < 200 && !text.includes('\n') && !/^[[{]/.test(text) && ACCIDENT.test(text);
}
