// Grove GSR for physiolab: 192 readings a second from pin A0, at 115200 baud.
//
// Each line is `counter,count*checksum`. The counter numbers the sampling instants since the
// board started, so a lost line shows as a gap. The checksum is the exclusive or of the bytes
// before the star, in two hexadecimal digits, so a damaged line is never taken for a reading.

const int SENSOR_PIN = A0;
const unsigned long RATE = 192;
const unsigned long SECOND = 1000000UL;

unsigned long counter = 0;
unsigned long due = 0;       // When the next reading is to be taken, in microseconds.
unsigned long leftover = 0;  // A period is 5208 1/3 microseconds; the thirds add up here.

void setup() {
  Serial.begin(115200);
  Serial.println();
  due = micros();
}

void loop() {
  // A signed difference stays right when micros() wraps, every 71 minutes.
  if ((long)(micros() - due) < 0) return;

  char line[24];
  int length = snprintf(line, sizeof line, "%lu,%d", counter, analogRead(SENSOR_PIN));
  unsigned char checksum = 0;
  for (int i = 0; i < length; i++) checksum ^= line[i];
  snprintf(line + length, sizeof line - length, "*%02X", checksum);
  Serial.println(line);

  counter++;
  leftover += SECOND;
  due += leftover / RATE;
  leftover %= RATE;
}
