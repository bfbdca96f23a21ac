/* An Arduino Uno in simavr, kept to real time. Its serial output goes to standard output, and A0
 * is held at the given voltage.
 *
 * Usage: uno SKETCH.elf MILLIVOLTS
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <avr_adc.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#define HERTZ 16000000

static int line;

static void transmit(avr_irq_t *irq, uint32_t value, void *unused) {
  unsigned char byte = value;
  if (write(line, &byte, 1) < 0) return; /* With nobody listening, bytes are lost. */
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(int count, char **arguments) {
  static elf_firmware_t firmware;
  line = dup(1);
  dup2(2, 1); /* simavr's own messages stay off the serial line. */
  if (count != 3 || elf_read_firmware(arguments[1], &firmware)) return 1;
  avr_t *uno = avr_make_mcu_by_name("atmega328p");
  avr_init(uno);
  avr_load_firmware(uno, &firmware);
  uno->frequency = HERTZ;
  uno->vcc = uno->avcc = uno->aref = 5000;

  uint32_t flags = 0;
  avr_ioctl(uno, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(uno, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), transmit, 0);
  avr_raise_irq(avr_io_getirq(uno, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), atoi(arguments[2]));

  double start = now();
  for (avr_cycle_count_t pace = 0; avr_run(uno) != cpu_Crashed;) {
    if (uno->cycle < pace) continue;
    pace += HERTZ / 1000;
    double ahead = (double)uno->cycle / HERTZ - (now() - start);
    if (ahead > 0) usleep(ahead * 1e6);
  }
  return 1;
}
