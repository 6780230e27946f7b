#include "report/html/player.h"

void tw_player_controls(FILE *page, int frames, int shown) {
    fprintf(page,
            "<div class=\"controls\" hidden=\"\"><button>Play</button><input type=\"range\" "
            "aria-label=\"Time\" autocomplete=\"off\" min=\"0\" max=\"%d\" value=\"%d\"/></div>\n",
            frames - 1, shown);
}

void tw_player_script(FILE *page) {
    fputs("<script>\n"
          "for (const player of document.querySelectorAll('.player')) {\n"
          "  const part = name => player.querySelector(name);\n"
          "  const frames = player.querySelectorAll('[data-caption]');\n"
          "  const slider = part('input'), button = part('button');\n"
          "  let timer = 0;\n"
          "  const show = index => {\n"
          "    slider.value = index;\n"
          "    part('use').setAttribute('href', '#' + frames[index].id);\n"
          "    part('figcaption').textContent = frames[index].dataset.caption;\n"
          "  };\n"
          "  const advance = () => show((slider.valueAsNumber + 1) % frames.length);\n"
          "  const play = on => {\n"
          "    clearInterval(timer);\n"
          "    timer = on ? setInterval(advance, 250) : 0;\n"
          "    button.textContent = on ? 'Pause' : 'Play';\n"
          "  };\n"
          "  button.onclick = () => play(!timer);\n"
          "  slider.oninput = () => { play(false); show(slider.valueAsNumber); };\n"
          "  part('.controls').hidden = frames.length === 1;\n"
          "}\n"
          "</script>\n",
          page);
}
