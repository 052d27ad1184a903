// Firefox and WebKit as people have them. Playwright drives only its own builds of those, so this goes by WebDriver.

import { spawn } from "node:child_process";
import { test as base, expect } from "@playwright/test";
import { Builder, By, Key } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

const BROWSERS = {
  firefox: {
    driver: ["geckodriver"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  webkit: { driver: ["xvfb-run", "-a", "WebKitWebDriver"], capabilities: { browserName: "MiniBrowser" } },
};

/** The text of each element, or else an attribute. */
function read(selector, attribute) {
  return Array.from(document.querySelectorAll(selector), (it) =>
    attribute ? it.getAttribute(attribute) : it.textContent,
  );
}

class Visitor {
  constructor(driver, site) {
    Object.assign(this, { driver, site });
  }

  async open(address) {
    await this.driver.get("about:blank");
    await this.driver.get(new URL(address, this.site).href);
  }

  expect(selector, attribute) {
    return expect.poll(async () => (await this.driver.executeScript(read, selector, attribute ?? null)).at(-1) ?? "");
  }

  /** Tries until the page is ready for it. */
  async withLast(locator, action) {
    await expect(async () => action((await this.driver.findElements(locator)).at(-1))).toPass({ timeout: 30_000 });
  }

  click(selector) {
    return this.withLast(By.css(selector), (it) => it.click());
  }

  /** With the mouse, by its coordinates, since WebKit's driver cannot aim at a part of a picture. */
  async tap(selector) {
    const { x, y, width, height } = await this.driver.executeScript(
      (wanted) => document.querySelector(wanted).getBoundingClientRect().toJSON(),
      selector,
    );
    const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    await this.driver.actions().move(middle).click().perform();
  }

  press(name) {
    return this.withLast(By.xpath(`//button[normalize-space()="${name}"]`), (it) => it.click());
  }

  async type(selector, text) {
    await this.click(selector);
    await this.driver.actions().sendKeys(text).perform();
  }

  control(key) {
    return this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }

  async start(code) {
    await this.type(".entry:last-of-type .cm-content", code);
    await this.control(Key.RETURN);
  }

  async expectValue(code, text) {
    await this.start(code);
    await this.expect(".result", "data-text").toBe(text);
  }
}

export const test = base.extend({
  visitor: async ({ baseURL }, use, { project }) => {
    const [{ driver: command, capabilities }, port] = [BROWSERS[project.name], await findFreePort()];
    const server = spawn(command[0], [...command.slice(1), `--port=${port}`], { stdio: "ignore", detached: true });
    const address = `http://127.0.0.1:${port}`;
    try {
      await expect(() => fetch(`${address}/status`)).toPass({ timeout: 30_000 });
      const driver = await new Builder().usingServer(address).withCapabilities(capabilities).build();
      await driver.manage().window().setRect({ width: 1200, height: 1000 });
      await use(new Visitor(driver, baseURL));
      await driver.quit();
    } finally {
      process.kill(-server.pid);
    }
  },
});
