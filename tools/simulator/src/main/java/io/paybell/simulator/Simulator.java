package io.paybell.simulator;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.paybell.simulator.alipay.SimulatedAlipay;
import io.paybell.simulator.signedform.SimulatedAggregator;
import io.paybell.simulator.stripe.SimulatedStripe;
import io.paybell.simulator.unionpay.SimulatedUnionPay;
import io.paybell.simulator.wechatpay.SimulatedWeChat;
import io.paybell.simulator.wechatpay.SimulatedWeChatV2;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All the simulated platforms, and the settings under which Paybell accepts their callbacks. */
public final class Simulator {
    private final SimulatedAlipay alipay;
    private final SimulatedUnionPay unionPay;
    private final SimulatedStripe stripe;
    private final SimulatedWeChat weChat;
    private final SimulatedWeChatV2 weChatV2;
    private final SimulatedAggregator aggregator;

    public Simulator(Path keyFolder, Clock clock) {
        this(new KeyFolder(keyFolder), clock);
    }

    public Simulator(KeyFolder keys, Clock clock) {
        alipay = new SimulatedAlipay(keys, clock);
        unionPay = new SimulatedUnionPay(keys, clock);
        stripe = new SimulatedStripe(keys, clock);
        weChat = new SimulatedWeChat(keys, clock);
        weChatV2 = new SimulatedWeChatV2(keys, clock);
        aggregator = new SimulatedAggregator(keys, clock);
    }

    public SimulatedAlipay alipay() {
        return alipay;
    }

    public SimulatedUnionPay unionPay() {
        return unionPay;
    }

    public SimulatedStripe stripe() {
        return stripe;
    }

    public SimulatedWeChat weChat() {
        return weChat;
    }

    public SimulatedWeChatV2 weChatV2() {
        return weChatV2;
    }

    public SimulatedAggregator aggregator() {
        return aggregator;
    }

    public List<Platform> platforms() {
        return List.of(alipay, weChat, weChatV2, unionPay, stripe, aggregator);
    }

    /** The {@code accounts} section without API credentials, to add to at will. */
    public Map<String, Object> accounts() {
        var accounts = new LinkedHashMap<String, Object>();
        platforms().forEach(platform -> accounts.put(platform.account(), platform.settings()));
        return accounts;
    }

    /** The platforms that also answer calls. */
    public List<PlatformApi> apis() {
        return List.of(alipay, weChat, weChatV2, unionPay, stripe);
    }

    /** Starts answering calls, until the caller closes the server. */
    public SimulatorServer serve() throws IOException {
        return new SimulatorServer(apis());
    }

    /** The {@code accounts} section, with credentials for {@code server} wherever a platform has an API. */
    public Map<String, Object> accounts(SimulatorServer server) {
        Map<String, Object> accounts = accounts();
        apis().forEach(api -> accounts.put(api.account(), server.settings(api)));
        return accounts;
    }

    public static void writeSettings(Path file, Map<String, ?> settings) throws IOException {
        new YAMLMapper().writeValue(file.toFile(), settings);
    }
}
