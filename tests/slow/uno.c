/* An Arduino Uno in simavr, with A0 held at the given voltage. Each line of its serial output goes
 * to standard output, after the simulated second at which it began.
 *
 * Usage: uno SKETCH.elf MILLIVOLTS SECONDS
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <avr_adc.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

#define HERTZ 16000000

static int line, last = '\n';

static void transmit(avr_irq_t *irq, uint32_t byte, void *uno) {
  if (last == '\n') dprintf(line, "%f ", (double)((avr_t *)uno)->cycle / HERTZ);
  dprintf(line, "%c", last = byte);
}

int main(int count, char **arguments) {
  static elf_firmware_t firmware;
  line = dup(1);
  dup2(2, 1); /* simavr's own messages stay off the serial line. */
  if (count != 4 || elf_read_firmware(arguments[1], &firmware)) return 1;
  avr_t *uno = avr_make_mcu_by_name("atmega328p");
  avr_init(uno);
  avr_load_firmware(uno, &firmware);
  uno->frequency = HERTZ;
  uno->vcc = uno->avcc = uno->aref = 5000;

  uint32_t flags = 0;
  avr_ioctl(uno, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(uno, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), transmit, uno);
  avr_raise_irq(avr_io_getirq(uno, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), atoi(arguments[2]));

  avr_cycle_count_t end = (avr_cycle_count_t)atoi(arguments[3]) * HERTZ;
  while (uno->cycle < end || last != '\n')
    if (avr_run(uno) == cpu_Crashed) return 1;
  return 0;
}
